from pokerbeliefs.core.fingerprint import code_digests
from pokerbeliefs.probes.settings import split_target

# From a site and a target's name to the target's entry in the config.
EXPERIMENTS = {
    (site, split_target(entry)[1]): entry
    for site, entries in settings.probes.targets.items()
    for entry in entries
}
for entry in EXPERIMENTS.values():
    if file := split_target(entry)[0]:
        try:
            code_digests(file)
        except SyntaxError as error:
            refuse(f"probes.targets: {entry}: {error}")
SPLITS = ("fit", "validation", "test")
PROBE_ROWS = sum(
    most or 12 * getattr(settings.hands, split) for split, most in settings.probes.sets.most_rows
)


def user_code(wildcards):
    file, name = split_target(EXPERIMENTS[wildcards.site, wildcards.target])
    return code_digests(file, name) if file else {}


rule probe_sets:
    input:
        fit=lambda w: simulated_files("fit") if w.dataset == SIMULATED else [],
        validation=lambda w: simulated_files("validation") if w.dataset == SIMULATED else [],
        test=lambda w: test_files(w.dataset),
    output:
        f"{OUT}/probes/sets/{{dataset}}/{{site}}/{{target}}.parquet",
    log:
        f"{OUT}/logs/probe_sets/{{dataset}}/{{site}}-{{target}}.log",
    conda:
        ENV
    resources:
        **request(
            mb=PROBE_ROWS / 100,
            minutes=PROBE_ROWS * settings.probes.sets.rollouts / 2e7 + settings.hands.fit / 1e5,
        ),
    params:
        entry=lambda w: EXPERIMENTS[w.site, w.target],
        user_code=user_code,
        sets=settings.probes.sets,
        context=CONTEXT,
    script:
        "../scripts/probe_sets.py"


rule activations:
    input:
        sets=[f"{OUT}/probes/sets/{name}/{{site}}/{{target}}.parquet" for name in DATASETS],
        trained=subject_model,
        untrained=untrained_model,
    output:
        [
            directory(f"{OUT}/activations/{{subject}}/{name}/{{site}}/{{target}}")
            for name in DATASETS
        ],
    log:
        f"{OUT}/logs/activations/{{subject}}/{{site}}-{{target}}.log",
    conda:
        ENV
    resources:
        **request(model_mb(), reading_minutes(2 * PROBE_ROWS * len(DATASETS)), GPUS),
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
