LENS_HANDS = sum(hands for _, hands in settings.lens.hands)


rule lens:
    input:
        **(split_files(settings.lens.hands) | BOTH_MODELS),
    output:
        metrics=interpret_file("{subject}", "lens"),
        lens=f"{OUT}/interpret/{{subject}}/lens.safetensors",
    resources:
        **request(
            model_mb() + 3 * stream_mb(12 * LENS_HANDS), reading_minutes(9 * LENS_HANDS), GPUS
        ),
    params:
        **SCORING,
        lens=settings.lens,
    script:
        "../../scripts/lens.py"


if is_on("lens"):
    study_of_each_run("lens")
