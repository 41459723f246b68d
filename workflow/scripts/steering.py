from pathlib import Path

import pandas as pd
from job import running

from pokerbeliefs.core.metrics import DETAILS, keyed, write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_cases
from pokerbeliefs.probes.own_features import read_vectors
from pokerbeliefs.studies.steering.run import steer

with running(snakemake) as (inputs, output, params):
    model, metrics, details = load_model(inputs.trained, params.device), [], []
    for target, cases in load_cases(
        inputs, params.cases, params.observed, params.context, params.agents
    ):
        shape = model.config.hidden_size, model.config.num_hidden_layers + 1
        own = {
            name: read_vectors(files[target], *shape)
            for name, files in params.steering.directions.items()
            if target in files
        }
        scores, curves = steer(model, cases, params.steering, params.fitting, own)
        metrics += keyed(scores, target=target)
        details.append(curves.assign(target=target))
    write_metrics(metrics, output.metrics, site="decision", **params.key)
    DETAILS.write(pd.concat(details), Path(output.details))
