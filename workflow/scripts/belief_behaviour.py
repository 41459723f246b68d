from pathlib import Path

from job import running
from watched_inputs import load_watched

from pokerbeliefs.beliefs.behaviour import compare_behaviour
from pokerbeliefs.core.metrics import METRICS, metrics_table
from pokerbeliefs.hands.action_trees import read_baseline
from pokerbeliefs.probes.probe_set import open_stream

with running(snakemake) as (inputs, output, params):
    baselines = {name: read_baseline(inputs[name]) for name in ("present_state", "action_counts")}
    next_token = open_stream(Path(inputs.stream)).next_token
    rows = compare_behaviour(load_watched(inputs, params), next_token, baselines)
    where = {"analysis": "belief_behaviour", "dataset": "simulated", "site": "decision"}
    METRICS.write(metrics_table(rows, **where, target="action", **params.labels), Path(output[0]))
