from pathlib import Path

from job import running
from model_inputs import load_models
from watched_inputs import load_watched

from pokerbeliefs.beliefs.extraction import extract_watched

with running(snakemake) as (inputs, output, params):
    models = load_models(inputs, params)
    extract_watched(load_watched(inputs, params), *models, Path(output[0]))
