# Steering and erasure are scored against the simulator's policy, as beliefs are.
EDIT_TARGETS = [
    target
    for target in dict.fromkeys(settings.edits.targets)
    if LEARNED_THE_POLICY and (WITH_BELIEFS or target != "range_strength")
]
EDIT_STUDIES = ["steering", "erasure"] if EDIT_TARGETS else []
INTERPRETED = [
    study
    for study in (*EDIT_STUDIES, "patching", "lens", "autoencoder")
    if settings.studies.poker and getattr(settings.studies, study)
]

# What `load_cases` in the scripts reads.
CASES = split_files(settings.edits.rows) | {"blind": baseline_file(SIMULATED)}
CASE_PARAMS = {"targets": EDIT_TARGETS, "cases": settings.edits, "agents": settings.game.agents}
if "range_strength" in EDIT_TARGETS:
    CASES |= WATCHED
    CASE_PARAMS |= WATCHED_PARAMS
CASE_PARAMS |= {"context": CONTEXT, "fitting": settings.probes.fitting}

CASE_ROWS = sum(rows for _, rows in settings.edits.rows)
CASE_MB = model_mb() + 2 * stream_mb(CASE_ROWS) + MB_A_HAND * CASE_ROWS + BELIEF_ROWS / 400
CASE_MINUTES = reading_minutes(CASE_ROWS * len(EDIT_TARGETS) * LARGEST.layers)
PATCHED_HANDS = 4 * settings.patching.pairs
LENS_HANDS = sum(hands for _, hands in settings.lens.hands)
AUTOENCODER_HANDS = sum(hands for _, hands in settings.autoencoder.hands)


rule steering:
    input:
        **CASES,
        trained=subject_model,
    output:
        metrics=interpret_file("{subject}", "steering"),
        details=interpret_file("{subject}", "steering-details"),
    log:
        f"{OUT}/logs/steering/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(CASE_MB, CASE_MINUTES + CASE_ROWS / 5000, GPUS),
    params:
        **CASE_PARAMS,
        steering=settings.steering,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/steering.py"


rule erasure:
    input:
        **CASES,
        trained=subject_model,
    output:
        interpret_file("{subject}", "erasure"),
    log:
        f"{OUT}/logs/erasure/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(CASE_MB, CASE_MINUTES, GPUS),
    params:
        **CASE_PARAMS,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/erasure.py"


rule patching:
    input:
        test=simulated_files("test", PATCHED_HANDS),
        trained=subject_model,
    output:
        interpret_file("{subject}", "patching"),
    log:
        f"{OUT}/logs/patching/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(model_mb(), reading_minutes(6 * PATCHED_HANDS * LARGEST.layers), GPUS),
    params:
        patching=settings.patching,
        hands=PATCHED_HANDS,
        context=CONTEXT,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/patching.py"


rule lens:
    input:
        **split_files(settings.lens.hands),
        trained=subject_model,
        untrained=untrained_model,
    output:
        metrics=interpret_file("{subject}", "lens"),
        lens=f"{OUT}/interpret/{{subject}}/lens.safetensors",
    log:
        f"{OUT}/logs/lens/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(
            model_mb() + 3 * stream_mb(12 * LENS_HANDS), reading_minutes(9 * LENS_HANDS), GPUS
        ),
    params:
        lens=settings.lens,
        context=CONTEXT,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/lens.py"


rule autoencoder:
    input:
        **split_files(settings.autoencoder.hands),
        trained=subject_model,
        untrained=untrained_model,
    output:
        metrics=interpret_file("{subject}", "autoencoder"),
        folder=directory(f"{OUT}/interpret/{{subject}}/autoencoders"),
    log:
        f"{OUT}/logs/autoencoder/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(
            model_mb() + AUTOENCODER_HANDS * (settings.autoencoder.latents + LARGEST.width) / 4e3,
            reading_minutes(12 * AUTOENCODER_HANDS * len(settings.autoencoder.layers or [1])),
            GPUS,
        ),
    params:
        autoencoder=settings.autoencoder,
        context=CONTEXT,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/autoencoder.py"
