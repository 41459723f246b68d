from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.authors_stream import mean_hidden_states
from pokerbeliefs.probes.probe_set import ROWS_FILE, open_layers, read_probe_set
from pokerbeliefs.studies.authors.run import probe_as_authors
from pokerbeliefs.studies.authors.settings import AuthorsRows

with running(snakemake) as (inputs, output, params):
    models = {name: load_model(inputs[name], params.device) for name in ("trained", "untrained")}
    metrics = []
    for target in AuthorsRows.model_fields:
        probe_set = read_probe_set(Path(inputs.inputs, target, ROWS_FILE))
        layers = {name: mean_hidden_states(m, probe_set.inputs) for name, m in models.items()}
        layers |= open_layers(Path(inputs.inputs, target))
        metrics += probe_as_authors(target, probe_set, layers, params.fitting, params.device)
    write_metrics(metrics, output[0], **params.key)
