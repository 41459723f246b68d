DECODED = {split_target(entry)[1]: entry for entry in settings.beliefs.targets}
BELIEF_MB = stream_mb(OBSERVED_ROWS) + OBSERVED_ROWS / 400
BELIEF_STREAM = f"{OUT}/beliefs/{{subject}}/activations"


rule history_network:
    input:
        weights=RIVAL.format(rival="history_network"),
        test=simulated_files("test", BASELINE_TEST_HANDS),
    output:
        baseline_file(SIMULATED, "history_network"),
    resources:
        **request(),
    params:
        test=BASELINE_TEST_HANDS,
    script:
        "../../scripts/history_network.py"


rule belief_activations:
    input:
        **(OBSERVED_FILES | BOTH_MODELS),
    output:
        directory(BELIEF_STREAM),
    resources:
        **request(model_mb() + OBSERVED_ROWS / 400, reading_minutes(OBSERVED_ROWS / 10), GPUS),
    params:
        **OBSERVED_PARAMS,
        device=settings.device,
    script:
        "../../scripts/belief_activations.py"


rule belief_behaviour:
    input:
        **OBSERVED_FILES,
        stream=BELIEF_STREAM,
        present_state=baseline_file(SIMULATED, "present_state"),
        public_history=baseline_file(SIMULATED),
        history_network=rules.history_network.output[0],
    output:
        f"{OUT}/beliefs/{{subject}}/behaviour.parquet",
    resources:
        **request(mb=OBSERVED_ROWS / 400),
    params:
        **OBSERVED_PARAMS,
        key=SCORING["key"],
    script:
        "../../scripts/belief_behaviour.py"


rule belief_decoding:
    input:
        **OBSERVED_FILES,
        stream=BELIEF_STREAM,
    output:
        metrics=f"{OUT}/beliefs/{{subject}}/decoding/{{target}}.parquet",
        probes=f"{OUT}/beliefs/{{subject}}/decoding/{{target}}.safetensors",
        details=f"{OUT}/beliefs/{{subject}}/decoding/{{target}}-details.parquet",
    resources:
        **request(BELIEF_MB, BELIEF_MB / 100, GPUS),
    params:
        **(OBSERVED_PARAMS | SCORING),
        entry=lambda w: DECODED[w.target],
        user_code=lambda w: user_code(DECODED[w.target]),
        labelling={"seed": settings.beliefs.seed, "rollouts": settings.beliefs.rollouts},
        ceilings=settings.beliefs.ceilings,
        fitting=settings.probes.fitting,
    script:
        "../../scripts/belief_decoding.py"


rule belief_additivity:
    input:
        **(OBSERVED_FILES | BOTH_MODELS),
        stream=BELIEF_STREAM,
    output:
        metrics=f"{OUT}/beliefs/{{subject}}/additivity.parquet",
        details=f"{OUT}/beliefs/{{subject}}/additivity-details.parquet",
    resources:
        **request(model_mb() + BELIEF_MB + MATCHED_MB, BELIEF_MB / 100, GPUS),
    params:
        **(OBSERVED_PARAMS | SCORING | MATCHED_PARAMS),
        fitting=settings.probes.fitting,
    script:
        "../../scripts/belief_additivity.py"


if WITH_BELIEFS:
    decoded = lambda t, ending: belief_files([f"decoding/{t}{ending}"] if t in DECODED else [])
    DECODINGS = [f"decoding/{target}" for target in DECODED]
    study(
        "beliefs",
        belief_files(["behaviour", "additivity", *DECODINGS], SUBJECTS),
        {
            "belief_behaviour": {"metrics": belief_files(["behaviour"])},
            "belief_decoding": {"metrics": belief_files(DECODINGS)},
            "belief_updates": {"metrics": belief_files(DECODINGS)},
            "belief_additivity": {
                "metrics": belief_files(["additivity"]),
                "details": belief_files(["additivity-details"]),
            },
            "belief_geometry": {
                "metrics": decoded("range_classes", ""),
                "details": decoded("range_classes", "-details"),
            },
            "belief_hand": {"details": decoded("range_169", "-details")},
            "belief_across_recipes": {"metrics": [f"{OUT}/metrics.parquet"] * bool(settings.sweep)},
        },
        targets=DECODED,
        early=belief_files(["behaviour"]),
    )
elif is_on("beliefs"):
    LEFT_OUT.append("Beliefs: the model did not learn from the policy that the observer knows.")
