OWN = settings.own_features
OWN_FILES = [*OWN.files.values()]
OWN_DATASET = [OWN.dataset / name for name in ("dataset.json", "rows.parquet") if OWN.files]
OWN_ROWS = 1e6 * megabytes(OWN_DATASET) / 30  # A row takes over 30 bytes in Parquet.


# First of all jobs, so that a file that does not fit stops the run before any long work.
rule check_own_methods:
    input:
        OWN_DATASET + OWN_FILES + DICTIONARY_FILES + DIRECTION_FILES,
    output:
        touch(OWN_METHODS_CHECKED),
    priority: 20  # Above what `make_first` raises, so that a wrong file stops the run at once.
    resources:
        **request(mb=megabytes(OWN_FILES)),
    params:
        own=OWN,
        game=settings.game,
        dictionaries=settings.autoencoder.dictionaries,
        directions=DIRECTION_FILES,
        shapes=sorted({(r.model.layers, r.model.width) for _, r in RUNS.values()}),
    script:
        "../../scripts/check_own_methods.py"


rule own_features:
    input:
        **BOTH_MODELS,
        files=OWN_DATASET + OWN_FILES,
        checked=OWN_METHODS_CHECKED,
    output:
        interpret_file("{subject}", "own_features"),
    resources:
        **request(
            model_mb() + 3 * megabytes(OWN_FILES) + stream_mb(OWN_ROWS),
            30 + reading_minutes(OWN_ROWS),
            GPUS,
        ),
    params:
        **SCORING,
        own=OWN,
        user_code=[user_code(entry) for entry in OWN.targets],
        agents=settings.game.agents,
        fitting=settings.probes.fitting,
    script:
        "../../scripts/own_features.py"


if settings.studies.poker and OWN.files:
    study_of_each_run("own_features")
