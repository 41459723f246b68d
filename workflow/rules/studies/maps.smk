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
            model_mb() + stream_mb(MAP_ROWS) + settings.authors.wide_layers * MAP_ROWS / 100,
            reading_minutes(2 * MAP_ROWS),
            GPUS,
        ),
    params:
        site=settings.maps.site,
        rows=MAP_ROWS,
        sets=settings.probes.sets,
        wide={
            "layers": settings.authors.wide_layers,
            "context": CONTEXT,
            "seed": settings.authors.seed,
        },
        context=CONTEXT,
        device=settings.device,
    script:
        "../../scripts/map_activations.py"


rule flatten:
    input:
        stream=rules.map_activations.output[0],
    output:
        metrics=f"{OUT}/maps/{{method}}-metrics.parquet",
        details=f"{OUT}/maps/{{method}}.parquet",
    wildcard_constraints:
        method="pca|tsne|umap",
    threads: 1 + MAP_ROWS // 50_000
    resources:
        **request(
            mb=MAP_ROWS * (LARGEST.width + 500) / 5e4,
            minutes=len(settings.maps.layers or range(3))
            * (sum(settings.maps.sizes) + 2 * MAP_ROWS)
            / 5e3,
        ),
    params:
        maps=settings.maps.model_copy(update={"methods": []}),
        key=subject_key(LEAD),
    script:
        "../../scripts/flatten.py"


if settings.studies.poker and READS_TEXT and settings.maps.site == "authors":
    if settings.maps.methods:
        LEFT_OUT.append("Maps: for a language model, set maps.site to paper or decision.")
elif settings.studies.poker:
    MAPS = {
        f"map_{method}": {
            kind: expand(file, method=method) for kind, file in rules.flatten.output.items()
        }
        for method in settings.maps.methods
    }
    study(
        "maps",
        expand(rules.flatten.output.metrics, method=settings.maps.methods),
        MAPS | {"hand_rank_tsne": MAPS.get("map_tsne", {"details": []})},
    )
