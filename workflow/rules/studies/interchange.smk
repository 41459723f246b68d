from pokerbeliefs.studies.interchange import settings as interchange_settings

SWAPPED = [target for target in EDITED if target in interchange_settings.TARGETS]


rule interchange:
    input:
        **(CASE_FILES | BOTH_MODELS),
    output:
        interpret_file("{subject}", "interchange"),
    resources:
        **request(
            CASE_MB,
            CASE_MINUTES
            + reading_minutes(12 * settings.interchange.steps * settings.interchange.batch_size),
            GPUS,
        ),
    params:
        **SCORING,
        cases=settings.edits.model_copy(update={"targets": SWAPPED}),
        observed=CASE_PARAMS["observed"],
        agents=settings.game.agents,
        interchange=settings.interchange,
    script:
        "../../scripts/interchange.py"


if is_on("interchange") and SWAPPED:
    study_of_each_run("interchange", targets=SWAPPED)
