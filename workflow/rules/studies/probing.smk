PROBE_ROWS = sum(
    most or 12 * getattr(settings.hands, split) for split, most in settings.probes.sets.most_rows
)


rule probe_sets:
    input:
        fit=lambda w: simulated_files("fit") if w.dataset == SIMULATED else [],
        validation=lambda w: simulated_files("validation") if w.dataset == SIMULATED else [],
        test=lambda w: test_files(w.dataset),
    output:
        f"{OUT}/probes/sets/{{dataset}}/{{site}}/{{target}}.parquet",
    resources:
        **request(
            mb=PROBE_ROWS / 100,
            minutes=PROBE_ROWS * settings.probes.sets.rollouts / 2e7 + settings.hands.fit / 1e5,
        ),
    params:
        entry=lambda w: EXPERIMENTS[w.site, w.target],
        user_code=lambda w: user_code(EXPERIMENTS[w.site, w.target]),
        sets=settings.probes.sets,
        agents=lambda w: settings.game.agents if w.dataset == SIMULATED else None,
        context=CONTEXT,
    script:
        "../../scripts/probe_sets.py"


rule activations:
    input:
        **BOTH_MODELS,
        sets=[f"{OUT}/probes/sets/{name}/{{site}}/{{target}}.parquet" for name in DATASETS],
    output:
        [
            temp(directory(f"{OUT}/activations/{{subject}}/{name}/{{site}}/{{target}}"))
            for name in DATASETS
        ],
    resources:
        **request(model_mb(), reading_minutes(2 * PROBE_ROWS * len(DATASETS)), GPUS),
    params:
        device=settings.device,
    script:
        "../../scripts/activations.py"


rule probe:
    input:
        streams=[f"{OUT}/activations/{{subject}}/{name}/{{site}}/{{target}}" for name in DATASETS],
    output:
        metrics=f"{OUT}/probes/{{subject}}/{{site}}/{{target}}/metrics.parquet",
        predictions=f"{OUT}/probes/{{subject}}/{{site}}/{{target}}/predictions.parquet",
        probes=f"{OUT}/probes/{{subject}}/{{site}}/{{target}}/probes.safetensors",
    resources:
        **request(min(3 * stream_mb(PROBE_ROWS), 8000), stream_mb(PROBE_ROWS) / 50, GPUS),
    params:
        datasets=DATASETS,
        fitting=settings.probes.fitting,
        key=SCORING["key"],
        device=settings.device,
    script:
        "../../scripts/probe.py"


if settings.studies.poker:
    study(
        "probes",
        probe_files("metrics", SUBJECTS),
        {
            "hand_rank_confusion": probe_tables(["hand_rank_4"], ["paper"]),
            "hand_rank_by_layer": probe_tables(["hand_rank_4"], ["paper"]),
            "hand_rank_by_layer_decision": probe_tables(["hand_rank_4"], ["decision"]),
            "hand_rank_9_confusion": probe_tables(["hand_rank_9"]),
            "action_confusion": probe_tables(["action"]),
            "equity_scatter": probe_tables(["equity", "equity_preflop", "equity_postflop"]),
            "score_by_layer": {"metrics": probe_files("metrics", [LEAD], ["decision"])},
            "score_by_layer_paper": {"metrics": probe_files("metrics", [LEAD], ["paper"])},
        },
        targets=map(" ".join, EXPERIMENTS),
        early=probe_files("metrics", [LEAD], ["decision"], ["equity_postflop"]),
    )
