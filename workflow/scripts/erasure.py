from case_inputs import load_cases
from job import running
from model_inputs import load_models
from split_inputs import write_metrics

from pokerbeliefs.interpret.erasure import erase

with running(snakemake) as (inputs, output, params):
    (model,) = load_models(inputs, params)
    rows = [
        row | {"target": target}
        for target, cases in load_cases(inputs, params)
        for row in erase(model, cases, params.fitting)
    ]
    write_metrics(rows, params, output[0])
