from pathlib import Path

import pandas as pd
from job import paths, running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.probe_set import open_extracted
from pokerbeliefs.probes.storage import save_probes

with running(snakemake) as (inputs, output, params):
    datasets = dict(zip(params.datasets, map(open_extracted, paths(inputs.streams)), strict=True))
    results = run_experiment(datasets, params.fitting, params.device)
    where = {"site": snakemake.wildcards.site, "target": snakemake.wildcards.target}
    write_metrics(results.metrics, output.metrics, **where, **params.key)
    predictions = pd.concat(results.predictions or [pd.DataFrame()])
    DETAILS.write(predictions.assign(**where), Path(output.predictions))
    save_probes(results.probes(), Path(output.probes))
