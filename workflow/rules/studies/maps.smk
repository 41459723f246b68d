MAP_ROWS = max(settings.maps.sizes)


rule map_activations:
    input:
        hands=simulated_files("maps"),
        trained=f"{OUT}/models/{LEAD}/trained",
        untrained=f"{OUT}/models/{LEAD}/untrained",
    output:
        directory(f"{OUT}/maps/activations"),
    resources:
        **request(
            model_mb() + MB_A_HAND * MAP_ROWS,
            reading_minutes(2 * MAP_ROWS),
            GPUS,
        ),
    params:
        site=settings.maps.site,
        rows=MAP_ROWS,
        sets=settings.probes.sets,
        context=CONTEXT,
        device=settings.device,
    script:
        "../../scripts/map_activations.py"


rule flatten:
    input:
        stream=rules.map_activations.output[0],
    output:
        f"{OUT}/maps/{{method}}.parquet",
    wildcard_constraints:
        method="pca|tsne|umap",
    threads: 1 + MAP_ROWS // 50_000
    resources:
        **request(
            mb=MAP_ROWS * (LARGEST.width + 500) / 5e4,
            minutes=len(settings.maps.layers or range(3))
            * (sum(settings.maps.sizes) + MAP_ROWS)
            / 5e3,
        ),
    params:
        layers=settings.maps.layers,
        sizes=settings.maps.sizes,
        seed=settings.maps.seed,
    script:
        "../../scripts/flatten.py"


if settings.studies.poker:
    MAPS = {f"map_{m}": {"details": [f"{OUT}/maps/{m}.parquet"]} for m in settings.maps.methods}
    study("maps", figures=MAPS | {"hand_rank_tsne": MAPS.get("map_tsne", {"details": []})})
