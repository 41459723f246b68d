# snakemake --profile slurm
# The account and the partitions are the `slurm` settings of the config; see docs/cluster.md.
executor: slurm
jobs: 50
retries: 2 # Each retry asks for more memory and time, up to a limit. Training resumes from its checkpoint.
latency-wait: 60
slurm-status-command: squeue # sacct hangs on sites without accounting, and after a scancel.
