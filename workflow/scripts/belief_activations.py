from pathlib import Path

from job import running

from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.studies.beliefs.run import extract_observed

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    models = [load_model(folder, params.device) for folder in (inputs.trained, inputs.untrained)]
    extract_observed(rows, *models, Path(output[0]))
