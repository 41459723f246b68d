# Snakemake reads this on every run. It overrides --profile, so it holds no resources.
rerun-triggers: [mtime] # Settings, code and contents are watched by freshness.smk.
rerun-incomplete: true
show-failed-logs: true
