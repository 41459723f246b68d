# What every script above has, unless it says otherwise: the conda environment, and a log.

for step in workflow.rules:
    if step.script and not step.conda_env:
        step.conda_env = str(PROJECT / "envs" / "environment.yaml")
    if step.script and not step.log:
        job = "-".join(f"{{{name}}}" for name in sorted(step.wildcard_names))
        step.log_modifier = step.output_modifier
        step.set_log(f"{OUT}/logs/{step.name}{job and '/'}{job}.log")
