# Everything that the workflow needs, besides this package. See docs/cluster.md.
name: pokerbeliefs
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  # From pip, whose torch for Linux always has CUDA. conda would give a login node the CPU build.
  - pip:
      - concept-erasure>=0.2.4
      - filelock>=3.12
      - jinja2>=3.1
      - matplotlib>=3.9
      - numba>=0.61
      - numpy>=2
      - openTSNE>=1.0
      - pandas>=2.2
      - platformdirs>=4
      - pokerkit>=0.7.7,<0.8
      - pyarrow>=18
      - pydantic>=2.8,<3
      - pyyaml>=6
      - rtoml>=0.12
      - scikit-learn>=1.7
      - scipy>=1.11
      - snakemake>=9.27,<10
      - snakemake-executor-plugin-slurm>=2.8
      - torch>=2.11
      - transformers>=5,<6
      - typer>=0.15
      - umap-learn>=0.6.1
