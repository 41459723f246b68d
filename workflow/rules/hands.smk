from pokerbeliefs.hands.files.finding import find_files
from pokerbeliefs.model.record import Series

try:
    REAL_FILES = {name: find_files(paths) for name, paths in settings.real_hands.items()}
except InputError as error:
    refuse(f"real_hands: {error}")
REAL_MANIFESTS = {name: manifest(files) for name, files in REAL_FILES.items()}

OWN_SERIES = None
if settings.train_on == SIMULATED and settings.trained_model is None:
    OWN_SERIES = Series(
        game=settings.game.model_dump(mode="json"),
        seed=settings.hands.seed,
        count=settings.hands.model,
    )


rule simulate:
    output:
        f"{OUT}/hands/{SIMULATED}/{{purpose}}-{{shard}}.parquet",
    resources:
        **request(minutes=settings.hands.shard_size / 1e6),
    params:
        game=settings.game,
        user_code=settings.game.agents.policy.code(),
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
    resources:
        **request(minutes=lambda w: megabytes(REAL_FILES[w.real]) / 50),
    params:
        paths=lambda w: settings.real_hands[w.real],
        files=lambda w: REAL_MANIFESTS[w.real],
    script:
        "../scripts/import_hands.py"


if settings.train_on != SIMULATED:

    rule split_hands:
        input:
            hands=f"{OUT}/hands/{settings.train_on}/all.parquet",
        output:
            model=f"{OUT}/hands/{settings.train_on}/model-000.parquet",
            identities=f"{OUT}/hands/{settings.train_on}/model-identities.npy",
            held_out=f"{OUT}/hands/{settings.train_on}/held_out.parquet",
        resources:
            **request(mb=10 * megabytes(REAL_FILES[settings.train_on])),
        params:
            test_share=settings.real_test_share,
        script:
            "../scripts/split_hands.py"


rule thin_hands:
    input:
        all=f"{OUT}/hands/{{real}}/all.parquet",
        held_out=lambda w: rules.split_hands.output.held_out if w.real == settings.train_on else [],
        seen=[] if settings.train_on == SIMULATED else rules.split_hands.output.identities,
    output:
        hands=f"{OUT}/hands/{{real}}/test.parquet",
        counts=f"{OUT}/hands/{{real}}/test-counts.parquet",
    resources:
        **request(mb=MB_A_HAND * settings.real_test_hands, minutes=settings.hands.model / 1e6),
    params:
        most=settings.real_test_hands,
        simulated=simulated_and_seen,
        models=lambda _: {str(folder): folder_digest(folder) for folder in SOURCE_MODELS},
    script:
        "../scripts/thin_hands.py"


rule play_style:
    input:
        hands=lambda w: test_files(w.dataset),
    output:
        f"{OUT}/hands/{{dataset}}/play.parquet",
    resources:
        **request(mb=settings.hands.test / 1e4),
    script:
        "../scripts/play_style.py"
