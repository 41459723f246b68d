PATCHED_HANDS = 4 * settings.patching.pairs


rule patching:
    input:
        test=simulated_files("test", PATCHED_HANDS),
        trained=subject_model,
    output:
        interpret_file("{subject}", "patching"),
    resources:
        **request(model_mb(), reading_minutes(6 * PATCHED_HANDS * LARGEST.layers), GPUS),
    params:
        **SCORING,
        patching=settings.patching,
        hands=PATCHED_HANDS,
    script:
        "../../scripts/patching.py"


if is_on("patching"):
    study_of_each_run("patching")
