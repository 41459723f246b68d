from pathlib import Path

from job import running
from watched_inputs import load_watched

from pokerbeliefs.beliefs.additivity import measure_additivity
from pokerbeliefs.core.metrics import DETAILS, METRICS, metrics_table
from pokerbeliefs.probes.probe_set import open_stream

with running(snakemake) as (inputs, output, params):
    watched, stream = load_watched(inputs, params), open_stream(Path(inputs.stream))
    rows, points = measure_additivity(watched, stream, params.fitting, params.device)
    where = {"dataset": "simulated", "site": "decision", "target": "range_log_odds"}
    table = metrics_table(rows, analysis="belief_additivity", **where, **params.labels)
    METRICS.write(table, Path(output.metrics))
    DETAILS.write(points, Path(output.details))
