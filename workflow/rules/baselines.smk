# Enough simulated test hands for every job that compares the model with a baseline.
BASELINE_TEST_HANDS = max(
    settings.evaluation.hands, settings.beliefs.hands.test, settings.edits.rows.test
)


rule baseline:
    input:
        unpack(baseline_hands),
        test=lambda w: test_files(w.dataset, BASELINE_TEST_HANDS),
    output:
        baseline_file("{dataset}", "{baseline,present_state|public_history}"),
    resources:
        **request(mb=settings.evaluation.baseline_hands / 40),
    params:
        fit=settings.evaluation.baseline_hands,
        test=lambda w: BASELINE_TEST_HANDS if w.dataset == SIMULATED else None,
    script:
        "../scripts/baseline.py"
