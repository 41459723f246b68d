# Before a model is replaced: check its settings, say why, and keep its weights.

from snakemake.logging import logger

from pokerbeliefs.model.training.kept import KeptTrainings
from pokerbeliefs.model.pretrained import check_pretrained

for source in SOURCE_MODELS:
    inside = source.resolve().is_relative_to(Path(OUT, "models").resolve())
    if inside and "kept" not in source.resolve().parts[-4:]:
        refuse(f"name: this experiment would overwrite its own source model, {source}")


def reasons_behind(job):
    """Why a job, or any that it waits for, is stale."""
    yield from (f"{job.name}: {reason}" for reason in STALE_BECAUSE.get(job, []))
    for earlier, files in workflow.dag.dependencies[job].items():
        if workflow.dag.needrun(earlier) and not all(file.is_ancient for file in files):
            yield from reasons_behind(earlier)


@after_planning
def protect_models(jobs):
    for job in jobs:
        if job.name not in ("train", "adopt_model"):
            continue
        run, trained = job.wildcards.run, Path(job.output.trained)
        is_afresh = job.name == "train" and is_forced_by_user(job)
        if trained.exists():
            reasons = ["it was forced"] if is_afresh else list(dict.fromkeys(reasons_behind(job)))
            listed = "".join(f"\n  {reason}" for reason in reasons[:10] or ["an input is newer"])
            logger.warning(f"The model {run} is stale:{listed}")
        if jobs_will_run():
            try:
                check_pretrained(RUNS[run][1].model)
            except InputError as error:
                refuse(error)
            if (shape := RUNS[run][1].model).pretrained:
                logger.warning(
                    f"{run} starts from {shape.pretrained}, and so has its {shape.layers} layers"
                    f" of width {shape.width}"
                )
            trainings = KeptTrainings(trained.parent)
            if kept := trainings.keep_current():
                logger.warning(f"Its present weights are kept in {kept}")
            if is_afresh:
                trainings.begin_afresh()
