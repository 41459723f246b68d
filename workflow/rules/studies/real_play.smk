SITTINGS = {split: f"{OUT}/policies/{{real}}/{split}.parquet" for split in SPLITS}
FITTED_POLICY = f"{OUT}/policies/{{real}}/policy.safetensors"
POLICY_MB = 25 * MB_A_HAND * settings.real_play.most_hands / 5


rule split_sittings:
    input:
        hands=rules.import_hands.output.hands,
    output:
        **SITTINGS,
    resources:
        **request(POLICY_MB),
    params:
        **settings.real_play.model_dump(exclude={"fitting"}),
    script:
        "../../scripts/split_sittings.py"


rule fit_policy:
    input:
        fit=SITTINGS["fit"],
        validation=SITTINGS["validation"],
    output:
        policy=FITTED_POLICY,
        metrics=f"{OUT}/policies/{{real}}/fitting.parquet",
    resources:
        **request(POLICY_MB),
    params:
        fitting=settings.real_play.fitting,
    script:
        "../../scripts/fit_policy.py"


rule score_policy:
    input:
        **SITTINGS,
        policy=FITTED_POLICY,
    output:
        f"{OUT}/policies/{{real}}/scores.parquet",
    resources:
        **request(POLICY_MB),
    params:
        myopic=recorded_agents({}),
        seed=settings.real_play.seed,
    script:
        "../../scripts/score_policy.py"


rule read_real_players:
    input:
        **SITTINGS,
        policy=FITTED_POLICY,
        trained=subject_model,
        network=lambda w: ANSWER_NETWORK(w) if IS_ASKED[w.subject] else [],
    output:
        f"{OUT}/policies/{{real}}/{{subject}}.parquet",
    resources:
        **request(model_mb() + POLICY_MB, reading_minutes(settings.real_play.most_hands), GPUS),
    params:
        **SCORING,
        simulated=simulated_and_seen,
        seed=settings.real_play.seed,
    script:
        "../../scripts/read_real_players.py"


if is_on("real_play") and settings.real_hands:
    of_real = lambda names: expand(
        f"{OUT}/policies/{{real}}/{{name}}.parquet", real=settings.real_hands, name=names
    )
    study(
        "real_play",
        of_real(["fitting", "scores", *SUBJECTS]),
        {"real_play": {"metrics": of_real([LEAD, "scores"])}},
    )
elif is_on("real_play"):
    LEFT_OUT.append("Reading real players: there are no real_hands.")
