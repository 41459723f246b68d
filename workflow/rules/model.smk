if settings.train_on == SIMULATED:
    TRAINING_SHARDS = shard_names(settings.hands.model, settings.hands.shard_size)
else:
    TRAINING_SHARDS = ["000"]
TRAINING_HANDS = f"{OUT}/hands/{settings.train_on}/model-{{shard}}.parquet"


# Snakemake deletes a job's outputs before it starts, and would take such a model with them.
for source in (settings.trained_model, *(recipe.model.pretrained for _, recipe in RUNS.values())):
    if source and Path(source).resolve().is_relative_to(Path(OUT, "models").resolve()):
        refuse(f"name: this experiment would overwrite its own source model, {source}")


rule tokenizer:
    input:
        hands=expand(TRAINING_HANDS, shard=TRAINING_SHARDS),
    output:
        directory(f"{OUT}/tokenizer"),
    log:
        f"{OUT}/logs/tokenizer.log",
    conda:
        ENV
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
    log:
        f"{OUT}/logs/encode/{{shard}}.log",
    conda:
        ENV
    resources:
        **request(minutes=settings.hands.shard_size / 1e6),
    script:
        "../scripts/encode.py"


if settings.trained_model is None:

    rule train:
        input:
            shards=expand(f"{OUT}/tokens/{{shard}}.parquet", shard=TRAINING_SHARDS),
            tokenizer=ancient(f"{OUT}/tokenizer"),
        output:
            # Checkpoints are not declared, since Snakemake would delete them when a job fails.
            trained=directory(f"{OUT}/models/{{run}}/trained"),
            untrained=directory(f"{OUT}/models/{{run}}/untrained"),
            history=f"{OUT}/models/{{run}}/history.parquet",
        log:
            f"{OUT}/logs/train/{{run}}.log",
        priority: 1
        conda:
            ENV
        threads: training_threads
        resources:
            **request(training_mb, training_minutes, GPUS * settings.training_processes),
        params:
            recipe=lambda w: RUNS[w.run][1],
            start=lambda w: folder_manifest(RUNS[w.run][1].model.pretrained),
            device=settings.device,
            processes=settings.training_processes,
        script:
            "../scripts/train.py"

    rule take_checkpoint:
        input:
            trained=f"{OUT}/models/{{run}}/trained",
        output:
            directory(f"{OUT}/models/{{run}}/step-{{step,\\d+}}"),
        log:
            f"{OUT}/logs/take_checkpoint/{{run}}-step{{step}}.log",
        conda:
            ENV
        resources:
            **request(),
        script:
            "../scripts/take_checkpoint.py"

else:

    rule adopt_model:
        output:
            trained=directory(f"{OUT}/models/{{run}}/trained"),
            untrained=directory(f"{OUT}/models/{{run}}/untrained"),
        log:
            f"{OUT}/logs/adopt_model/{{run}}.log",
        conda:
            ENV
        resources:
            **request(mb=model_mb()),
        params:
            folder=settings.trained_model,
            files=folder_manifest(settings.trained_model),
            context=CONTEXT,
        script:
            "../scripts/adopt_model.py"


rule evaluate:
    input:
        model=subject_model,
        blind=[baseline_file(name) for name in DATASETS],
        test=test_files(SIMULATED, settings.evaluation.hands),
        real=[test_files(name) for name in settings.real_hands],
    output:
        f"{OUT}/evaluation/{{subject}}.parquet",
    log:
        f"{OUT}/logs/evaluate/{{subject}}.log",
    conda:
        ENV
    resources:
        **request(
            mb=model_mb() + MB_A_HAND * settings.real_test_hands,
            minutes=reading_minutes(12 * settings.evaluation.hands * len(DATASETS)),
            gpus=GPUS,
        ),
    params:
        evaluation=settings.evaluation,
        agents=settings.game.agents,
        examples=lambda w: RUNS[SUBJECTS[w.subject][0]][1].examples,
        real_names=list(settings.real_hands),
        labels=lambda w: subject_labels(w.subject),
        device=settings.device,
    script:
        "../scripts/evaluate.py"
