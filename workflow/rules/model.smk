if settings.train_on == SIMULATED:
    TRAINING_SHARDS = shard_names(settings.hands.model, settings.hands.shard_size)
else:
    TRAINING_SHARDS = ["000"]
TRAINING_HANDS = f"{OUT}/hands/{settings.train_on}/model-{{shard}}.parquet"


rule check_context:
    input:
        hands=[] if settings.train_on == SIMULATED else expand(TRAINING_HANDS, shard="000"),
    output:
        f"{OUT}/hands/context.txt",
    priority: 2
    resources:
        **request(),
    params:
        game=settings.game,
        context=CONTEXT,
    script:
        "../scripts/check_context.py"


rule tokenizer:
    input:
        hands=expand(TRAINING_HANDS, shard=TRAINING_SHARDS),
    output:
        directory(f"{OUT}/tokenizer"),
    resources:
        **request(minutes=len(TRAINING_SHARDS) / 10),
    script:
        "../scripts/tokenizer.py"


rule encode:
    input:
        hands=TRAINING_HANDS,
        # Waited for but not watched, so that checking a new shard leaves the others encoded.
        tokenizer=ancient(f"{OUT}/tokenizer"),
    output:
        f"{OUT}/tokens/{{shard}}.parquet",
    resources:
        **request(minutes=settings.hands.shard_size / 1e6),
    script:
        "../scripts/encode.py"


if settings.trained_model is None:

    rule train:
        input:
            shards=expand(f"{OUT}/tokens/{{shard}}.parquet", shard=TRAINING_SHARDS),
            real_hands=[] if settings.train_on == SIMULATED else rules.split_hands.output.identities,
            checks=[ancient(f"{OUT}/tokenizer"), ancient(f"{OUT}/hands/context.txt")],
        output:
            # These are copies. `kept/` is not declared, so Snakemake never deletes it.
            trained=directory(f"{OUT}/models/{{run}}/trained"),
            untrained=directory(f"{OUT}/models/{{run}}/untrained"),
            history=f"{OUT}/models/{{run}}/history.parquet",
        priority: 1
        threads: training_threads
        resources:
            **request(training_mb, training_minutes, GPUS * settings.training_processes),
        params:
            recipe=lambda w: RUNS[w.run][1],
            start=lambda w: folder_digest(RUNS[w.run][1].model.pretrained),
            train_on=settings.train_on,
            series=OWN_SERIES,
            device=settings.device,
            processes=settings.training_processes,
        script:
            "../scripts/train.py"

    rule take_checkpoint:
        input:
            trained=f"{OUT}/models/{{run}}/trained",
        output:
            directory(f"{OUT}/models/{{run}}/step-{{step,\\d+}}"),
        resources:
            **request(),
        script:
            "../scripts/take_checkpoint.py"

else:

    rule adopt_model:
        input:
            check=ancient(f"{OUT}/hands/context.txt"),
        output:
            trained=directory(f"{OUT}/models/{{run}}/trained"),
            untrained=directory(f"{OUT}/models/{{run}}/untrained"),
        priority: 1
        resources:
            **request(mb=model_mb()),
        params:
            folder=settings.trained_model,
            files=folder_digest(settings.trained_model),
        script:
            "../scripts/adopt_model.py"
