from job import running
from model_inputs import load_models
from split_inputs import load_betting, write_metrics

from pokerbeliefs.interpret.patching import patch_hands

with running(snakemake) as (inputs, output, params):
    betting = load_betting(inputs, params, [("test", params.hands)])
    rows = patch_hands(*load_models(inputs, params), betting, params.patching)
    write_metrics(rows, params, output[0], analysis="patching")
