from job import running

from pokerbeliefs.core.metrics import keyed, write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_cases
from pokerbeliefs.studies.erasure.run import erase

with running(snakemake) as (inputs, output, params):
    model, metrics = load_model(inputs.trained, params.device), []
    for target, cases in load_cases(
        inputs, params.cases, params.observed, params.context, params.agents
    ):
        metrics += keyed(erase(model, cases, params.fitting), target=target)
    write_metrics(metrics, output[0], site="decision", **params.key)
