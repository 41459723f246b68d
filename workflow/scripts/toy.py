from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.studies.toy.run import study_toy

with running(snakemake) as (_, output, params):
    name, device = snakemake.wildcards.process, params.device
    rows, points = study_toy(name, params.toy, params.fitting, device)
    write_metrics(rows, output.metrics, model="toy", seed=params.toy.seed, target="belief")
    DETAILS.write(points.assign(dataset=name), Path(output.details))
