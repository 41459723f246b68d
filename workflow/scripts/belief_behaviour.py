from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.baselines import read_baseline
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.probes.probe_set import open_stream
from pokerbeliefs.studies.beliefs.behaviour import compare_behaviour

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    rivals = "present_state", "public_history", "history_network"
    baselines = {name: read_baseline(inputs[name]) for name in rivals}
    metrics = compare_behaviour(rows, open_stream(Path(inputs.stream)).next_token, baselines)
    where = {"analysis": "belief_behaviour", "site": "decision", "target": "action"}
    write_metrics(metrics, output[0], **where, **params.key)
