TOYS = [f"{OUT}/toy/{process}" for process in ("two_coins", "mess3")]


rule toy:
    output:
        metrics=f"{OUT}/toy/{{process}}.parquet",
        details=f"{OUT}/toy/{{process}}-details.parquet",
    wildcard_constraints:
        process="two_coins|mess3",
    resources:
        **request(minutes=settings.toy.steps / 500, gpus=GPUS),
    params:
        toy=settings.toy,
        fitting=settings.probes.fitting,
        device=settings.device,
    script:
        "../../scripts/toy.py"


if settings.studies.toy:
    TOY_METRICS = [f"{toy}.parquet" for toy in TOYS]
    TOY_DETAILS = [f"{toy}-details.parquet" for toy in TOYS]
    study("toy", TOY_METRICS, {"toy_beliefs": {"metrics": TOY_METRICS, "details": TOY_DETAILS}})
