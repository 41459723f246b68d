from pokerbeliefs.hands.phh_files import find_phh_files

try:
    REAL_FILES = {name: find_phh_files(paths) for name, paths in settings.real_hands.items()}
except InputError as error:
    refuse(f"real_hands: {error}")
REAL_MANIFESTS = {name: manifest(files) for name, files in REAL_FILES.items()}
SCORED_PART = "all" if settings.train_on == SIMULATED else "held_out"


rule simulate:
    output:
        f"{OUT}/hands/{SIMULATED}/{{purpose}}-{{shard}}.parquet",
    log:
        f"{OUT}/logs/simulate/{{purpose}}-{{shard}}.log",
    conda:
        ENV
    resources:
        **request(minutes=settings.hands.shard_size / 1e6),
    params:
        game=settings.game,
        seed=settings.hands.seed,
        span=lambda w: shard_span(
            w.shard, getattr(settings.hands, w.purpose), settings.hands.shard_size
        ),
    script:
        "../scripts/simulate.py"


rule import_hands:
    output:
        hands=f"{OUT}/hands/{{real}}/all.parquet",
        counts=f"{OUT}/hands/{{real}}/counts.parquet",
    log:
        f"{OUT}/logs/import_hands/{{real}}.log",
    conda:
        ENV
    resources:
        **request(minutes=lambda w: megabytes(REAL_FILES[w.real]) / 50),
    params:
        paths=lambda w: settings.real_hands[w.real],
        files=lambda w: REAL_MANIFESTS[w.real],
    script:
        "../scripts/import_hands.py"


if settings.train_on != SIMULATED:
    OTHER_REAL = [name for name in settings.real_hands if name != settings.train_on]

    rule split_hands:
        input:
            own=f"{OUT}/hands/{settings.train_on}/all.parquet",
            others=[f"{OUT}/hands/{name}/all.parquet" for name in OTHER_REAL],
        output:
            model=f"{OUT}/hands/{settings.train_on}/model-000.parquet",
            own=f"{OUT}/hands/{settings.train_on}/held_out.parquet",
            others=[f"{OUT}/hands/{name}/held_out.parquet" for name in OTHER_REAL],
        log:
            f"{OUT}/logs/split_hands.log",
        conda:
            ENV
        resources:
            **request(mb=10 * sum(map(megabytes, REAL_FILES.values()))),
        params:
            test_share=settings.real_test_share,
        script:
            "../scripts/split_hands.py"


rule thin_hands:
    input:
        hands=f"{OUT}/hands/{{real}}/{SCORED_PART}.parquet",
    output:
        f"{OUT}/hands/{{real}}/test.parquet",
    log:
        f"{OUT}/logs/thin_hands/{{real}}.log",
    conda:
        ENV
    resources:
        **request(mb=MB_A_HAND * settings.real_test_hands),
    params:
        most=settings.real_test_hands,
    script:
        "../scripts/thin_hands.py"


rule play_style:
    input:
        hands=lambda w: test_files(w.dataset),
    output:
        f"{OUT}/hands/{{dataset}}/play.parquet",
    log:
        f"{OUT}/logs/play_style/{{dataset}}.log",
    conda:
        ENV
    resources:
        **request(mb=settings.hands.test / 1e4),
    script:
        "../scripts/play_style.py"
