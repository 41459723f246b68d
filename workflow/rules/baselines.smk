from pokerbeliefs.core.contents import content_digest
from pokerbeliefs.core.project import SHIPPED_RIVALS

# Enough simulated test hands for every job that compares the model with a baseline.
BASELINE_TEST_HANDS = max(
    settings.evaluation.hands, settings.beliefs.hands.test, settings.edits.rows.test
)
BASELINE_VALIDATION_HANDS = max(
    settings.evaluation.baseline_hands // 5 + 1, settings.circuits.hands.validation
)
RIVAL = f"{OUT}/baselines/{SIMULATED}/{{rival}}.safetensors"
# The most that such a rival has to learn from: those of any model that ours started from too.
RIVAL_HANDS = sum(count for _, count, _ in simulated_and_seen(None)) or settings.hands.model


rule baseline:
    input:
        unpack(baseline_hands),
        test=lambda w: test_files(w.dataset, BASELINE_TEST_HANDS),
    output:
        test=baseline_file("{dataset}", "{baseline,present_state|public_history}"),
        validation=baseline_file("{dataset}", "{baseline,present_state|public_history}-validation"),
    resources:
        **request(mb=settings.evaluation.baseline_hands / 40),
    params:
        fit=settings.evaluation.baseline_hands,
        validation=BASELINE_VALIDATION_HANDS,
        test=lambda w: BASELINE_TEST_HANDS if w.dataset == SIMULATED else None,
    script:
        "../scripts/baseline.py"


rule fit_rival:
    output:
        RIVAL.format(rival="{rival,history_network|answer_network-(un)?asked}"),
    threads: 8 if settings.trained_model is None and RIVAL_HANDS > 1e7 else 1
    resources:
        **request(2000, RIVAL_HANDS / 1e5, GPUS),
    params:
        seen=simulated_and_seen,
        game=settings.game,
        hands=settings.hands.model,
        seed=settings.hands.seed,
        network=lambda w: (
            settings.beliefs.history_network
            if w.rival == "history_network"
            else settings.answers.network
        ),
        shipped=sorted(map(content_digest, SHIPPED_RIVALS.glob("*.safetensors"))),
        device=settings.device,
    script:
        "../scripts/fit_rival.py"
