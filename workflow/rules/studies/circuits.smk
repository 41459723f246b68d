CIRCUIT_HANDS = sum(hands for _, hands in settings.circuits.hands)
# For each head: one pass over the test hands, and a few over the validation hands.
CIRCUIT_PASSES = LARGEST.layers * LARGEST.heads * (settings.circuits.candidates + 2)


rule circuits:
    input:
        **OBSERVED_FILES,
        validation_baseline=baseline_file(SIMULATED, "public_history-validation"),
        test_baseline=baseline_file(SIMULATED),
        trained=subject_model,
    output:
        metrics=interpret_file("{subject}", "circuits"),
        details=interpret_file("{subject}", "circuits-details"),
    resources:
        **request(
            model_mb() + OBSERVED_ROWS / 400,
            reading_minutes(CIRCUIT_PASSES * CIRCUIT_HANDS),
            GPUS,
        ),
    params:
        **(OBSERVED_PARAMS | SCORING),
        circuits=settings.circuits,
    script:
        "../../scripts/circuits.py"


if is_on("circuits") and WITH_BELIEFS:
    CIRCUIT_FILES = {"metrics": "circuits", "details": "circuits-details"}
    study_of_each_run(
        "circuits",
        figures={"circuits": {k: [interpret_file(LEAD, v)] for k, v in CIRCUIT_FILES.items()}},
    )
