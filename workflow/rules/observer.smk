rule observe:
    input:
        hands=lambda w: simulated_files(w.purpose, sum(observed_span(w).values())),
    output:
        f"{OUT}/beliefs/observer/{{purpose}}-{{shard}}.parquet",
    resources:
        **request(settings.beliefs.shard_size / 20, settings.beliefs.shard_size / 3000),
    params:
        span=observed_span,
        agents=settings.game.agents,
        rollouts=settings.beliefs.rollouts,
        seed=settings.beliefs.seed,
    script:
        "../scripts/observe.py"
