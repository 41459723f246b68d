rule evaluate:
    input:
        trained=subject_model,
        public_history=[baseline_file(name) for name in DATASETS],
        history_network=baseline_file(SIMULATED, "history_network") if WITH_BELIEFS else [],
        test=test_files(SIMULATED, settings.evaluation.hands),
        real=[test_files(name) for name in settings.real_hands],
    output:
        evaluations(["{subject}"]),
    resources:
        **request(
            mb=model_mb() + MB_A_HAND * settings.real_test_hands,
            minutes=reading_minutes(12 * settings.evaluation.hands * len(DATASETS)),
            gpus=GPUS,
        ),
    params:
        **SCORING,
        evaluation=settings.evaluation,
        agents=settings.game.agents,
        examples=lambda w: RUNS[SUBJECTS[w.subject][0]][1].examples,
        real_names=list(settings.real_hands),
    script:
        "../../scripts/evaluate.py"


if settings.studies.poker:
    OF_HANDS = [(name, "play") for name in DATASETS]
    OF_HANDS += [(name, kind) for name in settings.real_hands for kind in ("counts", "test-counts")]
    study(
        "evaluation",
        [f"{OUT}/hands/{name}/{kind}.parquet" for name, kind in OF_HANDS] + evaluations(SUBJECTS),
        {"card_gap": {"metrics": evaluations([LEAD])}},
        early=evaluations([LEAD]),
    )
    if READS_TEXT:
        LEFT_OUT.append("Legal moves and token losses: a language model is scored only on actions.")
    if settings.real_hands:
        LEFT_OUT.append("The card gap and beliefs on real hands: both need the players' policy.")
