# Everything that the workflow needs, besides this package. See docs/cluster.md.
name: pokerbeliefs
channels:
  - conda-forge
dependencies:
  - python=3.11
  - filelock>=3.12
  - jinja2>=3.1
  - matplotlib-base>=3.9
  - numba>=0.61
  - numpy>=2
  - pandas>=2.2
  - pip
  - platformdirs>=4
  - pyarrow>=18
  - pydantic>=2.8,<3
  - pytorch>=2.11 # Not from pip, whose build loads the system's older C++ library first.
  - pyyaml>=6
  - scikit-learn>=1.7
  - typer>=0.15
  - pip:
      - concept-erasure>=0.2.4
      - openTSNE>=1.0
      - rtoml>=0.12
      - snakemake>=9.27,<10
      - snakemake-executor-plugin-slurm>=2.8
      - transformers>=5,<6
      - umap-learn>=0.5.7
