from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.probes.settings import split_target

# From a site and a target's name to the target's entry in the config.
EXPERIMENTS = {
    (site, split_target(entry)[1]): entry
    for site, entries in settings.probes.targets.items()
    for entry in entries
}
USER_TARGET_FILES = [split_target(entry)[0] for entry in EXPERIMENTS.values()]
SPLITS = ("fit", "validation", "test")
PROBE_ROWS = sum(
    most or 12 * getattr(settings.hands, split) for split, most in settings.probes.sets.most_rows
)


rule probe_sets:
    input:
        fit=lambda w: simulated_files("fit") if w.dataset == SIMULATED else [],
        validation=lambda w: simulated_files("validation") if w.dataset == SIMULATED else [],
        test=lambda w: test_files(w.dataset),
    output:
        [f"{OUT}/probes/sets/{{dataset}}/{site}/{name}.parquet" for site, name in EXPERIMENTS],
    log:
        f"{OUT}/logs/probe_sets/{{dataset}}.log",
    conda:
        ENV
    resources:
        **request(
            mb=PROBE_ROWS / 100,
            minutes=PROBE_ROWS * settings.probes.sets.rollouts / 2e7 + settings.hands.fit / 1e5,
        ),
    params:
        experiments=[(site, entry) for (site, _), entry in EXPERIMENTS.items()],
        user_code=[code_fingerprint(file) for file in USER_TARGET_FILES if file],
        sets=settings.probes.sets,
        context=CONTEXT,
    script:
        "../scripts/probe_sets.py"


rule activations:
    input:
        sets=rules.probe_sets.output,
        trained=subject_model,
        untrained=untrained_model,
    output:
        [
            directory(f"{OUT}/activations/{{subject}}/{{dataset}}/{site}/{name}")
            for site, name in EXPERIMENTS
        ],
    log:
        f"{OUT}/logs/activations/{{subject}}/{{dataset}}.log",
    conda:
        ENV
    resources:
        **request(model_mb(), reading_minutes(2 * PROBE_ROWS * len(EXPERIMENTS)), GPUS),
    params:
        device=settings.device,
    script:
        "../scripts/activations.py"


rule probe:
    input:
        streams=[f"{OUT}/activations/{{subject}}/{name}/{{site}}/{{target}}" for name in DATASETS],
    output:
        metrics=probe_file("{subject}", "{site}", "{target}", "metrics.parquet"),
        predictions=probe_file("{subject}", "{site}", "{target}", "predictions.parquet"),
        probes=probe_file("{subject}", "{site}", "{target}", "probes.safetensors"),
    log:
        f"{OUT}/logs/probe/{{subject}}/{{site}}-{{target}}.log",
    conda:
        ENV
    resources:
        **request(min(3 * stream_mb(PROBE_ROWS), 8000), stream_mb(PROBE_ROWS) / 50, GPUS),
    params:
        datasets=DATASETS,
        fitting=settings.probes.fitting,
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/probe.py"
