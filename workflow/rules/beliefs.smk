WITH_BELIEFS = settings.studies.poker and settings.studies.beliefs and LEARNED_THE_POLICY
OBSERVED = {split: min(n, getattr(settings.hands, split)) for split, n in settings.beliefs.hands}
BELIEF_ROWS = 25 * sum(OBSERVED.values())
BELIEF_MB = 2 * stream_mb(BELIEF_ROWS) + BELIEF_ROWS / 400
TOY_PROCESSES = ("two_coins", "mess3")

# What `load_watched` in the scripts reads.
WATCHED = {f"{split}_hands": simulated_files(split, n) for split, n in OBSERVED.items()} | {
    f"{split}_summaries": [
        f"{OUT}/beliefs/observer/{split}-{shard}.parquet"
        for shard in shard_names(count, settings.beliefs.shard_size)
    ]
    for split, count in OBSERVED.items()
}
WATCHED_PARAMS = {"observed": OBSERVED, "context": CONTEXT}
BELIEF_STREAM = f"{OUT}/beliefs/{{subject}}/activations"


rule observe:
    input:
        hands=lambda w: simulated_files(w.purpose, sum(observed_span(w).values())),
    output:
        f"{OUT}/beliefs/observer/{{purpose}}-{{shard}}.parquet",
    log:
        f"{OUT}/logs/observe/{{purpose}}-{{shard}}.log",
    conda:
        ENV
    resources:
        **request(settings.beliefs.shard_size / 20, settings.beliefs.shard_size / 3000),
    params:
        span=observed_span,
        agents=settings.game.agents,
        rollouts=settings.beliefs.rollouts,
        seed=settings.beliefs.seed,
    script:
        "../scripts/observe.py"


rule belief_activations:
    input:
        **WATCHED,
        trained=subject_model,
        untrained=untrained_model,
    output:
        directory(BELIEF_STREAM),
    log:
        f"{OUT}/logs/belief_activations/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(model_mb() + BELIEF_ROWS / 400, reading_minutes(BELIEF_ROWS / 10), GPUS),
    params:
        **WATCHED_PARAMS,
        device=settings.device,
    script:
        "../scripts/belief_activations.py"


rule belief_behaviour:
    input:
        **WATCHED,
        stream=BELIEF_STREAM,
        present_state=baseline_file(SIMULATED, "present_state"),
        action_counts=baseline_file(SIMULATED),
    output:
        belief_file("{subject}", "behaviour"),
    log:
        f"{OUT}/logs/belief_behaviour/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(mb=BELIEF_ROWS / 400),
    params:
        **WATCHED_PARAMS,
        labels=lambda w: subject_labels(w.subject),
    script:
        "../scripts/belief_behaviour.py"


rule belief_decoding:
    input:
        **WATCHED,
        stream=BELIEF_STREAM,
    output:
        metrics=belief_file("{subject}", "decoding/{target}"),
        probes=f"{OUT}/beliefs/{{subject}}/decoding/{{target}}.safetensors",
        details=belief_file("{subject}", "decoding/{target}-details"),
    log:
        f"{OUT}/logs/belief_decoding/{{subject}}/{{target}}.log",
    conda:
        ENV
    resources:
        **request(BELIEF_MB, BELIEF_MB / 100, GPUS),
    params:
        **WATCHED_PARAMS,
        fitting=settings.probes.fitting,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/belief_decoding.py"


rule belief_additivity:
    input:
        **WATCHED,
        stream=BELIEF_STREAM,
    output:
        metrics=belief_file("{subject}", "additivity"),
        details=belief_file("{subject}", "additivity-details"),
    log:
        f"{OUT}/logs/belief_additivity/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(BELIEF_MB, BELIEF_MB / 100, GPUS),
    params:
        **WATCHED_PARAMS,
        fitting=settings.probes.fitting,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/belief_additivity.py"


rule toy:
    output:
        metrics=f"{OUT}/toy/{{process,{one_of(TOY_PROCESSES)}}}.parquet",
        details=f"{OUT}/toy/{{process,{one_of(TOY_PROCESSES)}}}-details.parquet",
    log:
        f"{OUT}/logs/toy/{{process}}.log",
    conda:
        ENV
    resources:
        **request(minutes=settings.toy.steps / 500, gpus=GPUS),
    params:
        toy=settings.toy,
        fitting=settings.probes.fitting,
        device=settings.device,
    script:
        "../scripts/toy.py"
