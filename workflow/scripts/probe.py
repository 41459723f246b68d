from pathlib import Path

import pandas as pd
from job import paths, running

from pokerbeliefs.core.metrics import DETAILS, METRICS, metrics_table
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.probe_set import open_extracted
from pokerbeliefs.probes.storage import save_probes

with running(snakemake) as (inputs, output, params):
    datasets = dict(zip(params.datasets, map(open_extracted, paths(inputs.streams)), strict=True))
    results = run_experiment(datasets, params.fitting, params.device)
    where = {"site": snakemake.wildcards.site, "target": snakemake.wildcards.target}
    METRICS.write(metrics_table(results.metrics, **where, **params.labels), Path(output.metrics))
    DETAILS.write(
        pd.concat(results.predictions or [pd.DataFrame()]).assign(**where), Path(output.predictions)
    )
    save_probes(results.probes(), Path(output.probes))
