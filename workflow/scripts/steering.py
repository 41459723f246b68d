from pathlib import Path

import pandas as pd
from job import running

from pokerbeliefs.core.metrics import DETAILS, keyed, write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_cases
from pokerbeliefs.studies.steering.run import steer

with running(snakemake) as (inputs, output, params):
    model, metrics, details = load_model(inputs.trained, params.device), [], []
    for target, cases in load_cases(
        inputs, params.cases, params.observed, params.context, params.agents
    ):
        scores, curves = steer(model, cases, params.steering, params.fitting)
        metrics += keyed(scores, target=target)
        details.append(curves.assign(target=target))
    write_metrics(metrics, output.metrics, site="decision", **params.key)
    DETAILS.write(pd.concat(details), Path(output.details))
