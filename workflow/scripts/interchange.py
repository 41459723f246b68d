from job import running

from pokerbeliefs.core.metrics import keyed, write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_cases
from pokerbeliefs.studies.interchange.run import interchange

with running(snakemake) as (inputs, output, params):
    models = {name: load_model(inputs[name], params.device) for name in ("trained", "untrained")}
    targets = load_cases(inputs, params.cases, params.observed, params.context, params.agents)
    metrics = [
        row
        for target, cases in targets
        for row in keyed(interchange(models, cases, params.interchange), target=target)
    ]
    write_metrics(metrics, output[0], site="decision", **params.key)
