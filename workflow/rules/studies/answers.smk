from pokerbeliefs.model.settings import has_questions

ANSWERED_HANDS = min(settings.answers.hands, settings.hands.test)
IS_ASKED = {
    subject: has_questions(RUNS[run][1].examples.model_dump())
    for subject, (run, _) in SUBJECTS.items()
}
ANSWER_NETWORK = lambda w: RIVAL.format(
    rival="answer_network-asked" if IS_ASKED[w.subject] else "answer_network-unasked"
)


rule answers:
    input:
        trained=subject_model,
        test=simulated_files("test", ANSWERED_HANDS),
        network=ANSWER_NETWORK,
    output:
        metrics=f"{OUT}/beliefs/{{subject}}/answers.parquet",
        details=f"{OUT}/beliefs/{{subject}}/answers-details.parquet",
    resources:
        **request(model_mb() + ANSWERED_HANDS / 20, reading_minutes(25 * ANSWERED_HANDS), GPUS),
    params:
        **SCORING,
        game=settings.game,
        hands=ANSWERED_HANDS,
        seed=settings.answers.seed,
        is_asked=lambda w: IS_ASKED[w.subject],
    script:
        "../../scripts/answers.py"


if is_on("answers") and WITH_BELIEFS:
    study(
        "answers",
        belief_files(["answers"], SUBJECTS),
        {
            "answers": {
                "metrics": belief_files(["answers"]),
                "details": belief_files(["answers-details"]),
            }
        },
        targets=["asked"] if IS_ASKED[LEAD] else [],
    )
