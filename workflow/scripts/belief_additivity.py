from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.stream import activations
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.probes.matched_histories import match_histories
from pokerbeliefs.probes.probe_set import open_layers
from pokerbeliefs.studies.beliefs.additivity import measure_additivity

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    pairs = match_histories(params.game, params.matched, params.context)
    streams = {}
    for name, stored in open_layers(Path(inputs.stream)).items():
        model = load_model(inputs[name], params.device)
        streams[name] = (
            stored,
            *(activations(model, s.points()) for s in (pairs.first, pairs.second)),
        )
    metrics, points = measure_additivity(rows, pairs, streams, params.fitting, params.device)
    where = {"analysis": "belief_additivity", "site": "decision", "target": "range_log_odds"}
    write_metrics(metrics, output.metrics, **where, **params.key)
    DETAILS.write(points, Path(output.details))
