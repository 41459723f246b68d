from pathlib import Path

from job import running

from pokerbeliefs.beliefs.toy_processes import PROCESSES
from pokerbeliefs.beliefs.toy_study import study_toy
from pokerbeliefs.core.metrics import DETAILS, METRICS, metrics_table

with running(snakemake) as (_, output, params):
    name, device = snakemake.wildcards.process, params.device
    rows, points = study_toy(PROCESSES[name], params.toy, params.fitting, device)
    table = metrics_table(rows, dataset=name, model="toy", seed=params.toy.seed, target="belief")
    METRICS.write(table, Path(output.metrics))
    DETAILS.write(points.assign(dataset=name), Path(output.details))
