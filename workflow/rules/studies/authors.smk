AUTHORS_ROWS = sum(rows for _, sizes in settings.authors.rows for _, rows in sizes)
WIDE_MB = settings.authors.wide_layers * (100 + AUTHORS_ROWS / 100)


rule authors_inputs:
    input:
        **{split: simulated_files(split) for split in SPLITS},
    output:
        directory(f"{OUT}/activations/untrained_wide"),
    resources:
        **request(WIDE_MB, settings.authors.wide_layers * AUTHORS_ROWS / 5000, GPUS),
    params:
        authors=settings.authors.model_copy(update={"fitting": None}),
        context=CONTEXT,
        device=settings.device,
    script:
        "../../scripts/authors_inputs.py"


rule authors_probes:
    input:
        **BOTH_MODELS,
        inputs=rules.authors_inputs.output[0],
    output:
        f"{OUT}/probes/{{subject}}/authors.parquet",
    resources:
        **request(
            model_mb() + WIDE_MB + 2 * stream_mb(AUTHORS_ROWS),
            reading_minutes(AUTHORS_ROWS) + stream_mb(AUTHORS_ROWS) / 50,
            GPUS,
        ),
    params:
        fitting=settings.authors.fitting,
        key=SCORING["key"],
        device=settings.device,
    script:
        "../../scripts/authors_probes.py"


if is_on("authors"):
    study(
        "authors",
        expand(rules.authors_probes.output[0], subject=RUNS),
        {"score_by_layer_authors": {"metrics": expand(rules.authors_probes.output, subject=LEAD)}},
    )
