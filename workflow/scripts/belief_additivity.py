from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.probes.probe_set import open_stream
from pokerbeliefs.studies.beliefs.additivity import measure_additivity

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    stream = open_stream(Path(inputs.stream))
    metrics, points = measure_additivity(rows, stream, params.fitting, params.device)
    where = {"analysis": "belief_additivity", "site": "decision", "target": "range_log_odds"}
    write_metrics(metrics, output.metrics, **where, **params.key)
    DETAILS.write(points, Path(output.details))
