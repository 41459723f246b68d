from pathlib import Path

import pandas as pd
from case_inputs import load_cases
from job import running
from model_inputs import load_models
from split_inputs import write_metrics

from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.interpret.steering import steer

with running(snakemake) as (inputs, output, params):
    (model,) = load_models(inputs, params)
    metrics, details = [], []
    for target, cases in load_cases(inputs, params):
        rows, curves = steer(model, cases, params.steering, params.fitting)
        metrics += [row | {"target": target} for row in rows]
        details.append(curves.assign(target=target))
    write_metrics(metrics, params, output.metrics)
    DETAILS.write(pd.concat(details), Path(output.details))
