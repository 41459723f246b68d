from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_rows
from pokerbeliefs.studies.patching.run import patch_hands

with running(snakemake) as (inputs, output, params):
    rows = load_rows(inputs, [("test", params.hands)], params.context)
    metrics = patch_hands(load_model(inputs.trained, params.device), rows, params.patching)
    write_metrics(metrics, output[0], analysis="patching", site="decision", **params.key)
