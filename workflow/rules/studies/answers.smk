from pokerbeliefs.model.settings import has_questions

ANSWERED_HANDS = min(settings.answers.hands, settings.hands.test)


def is_asked(subject):
    return has_questions(RUNS[SUBJECTS[subject][0]][1].examples.model_dump())


def answer_network_file(kind):
    return baseline_file(SIMULATED, f"answer_network-{kind}").replace(".parquet", ".safetensors")


rule answer_network:
    output:
        answer_network_file("{kind,asked|unasked}"),
    resources:
        **request(minutes=HANDS_LEARNED / 1e5),
    params:
        game=settings.game,
        hands=HANDS_LEARNED,
        seed=settings.hands.seed,
        network=settings.answers.network,
        is_asked=lambda w: w.kind == "asked",
    script:
        "../../scripts/answer_network.py"


rule answers:
    input:
        trained=subject_model,
        test=simulated_files("test", ANSWERED_HANDS),
        network=lambda w: answer_network_file("asked" if is_asked(w.subject) else "unasked"),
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
        network=settings.answers.network,
        is_asked=lambda w: is_asked(w.subject),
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
        targets=["asked"] if is_asked(LEAD) else [],
    )
