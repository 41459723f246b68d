from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.hands.baselines import read_baseline
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.studies.circuits.run import find_circuit

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    baseline_logs = {s: read_baseline(inputs[f"{s}_baseline"]) for s in ("validation", "test")}
    model = load_model(inputs.trained, params.device)
    metrics, curve = find_circuit(model, rows, baseline_logs, params.circuits)
    write_metrics(metrics, output.metrics, analysis="circuits", site="decision", **params.key)
    DETAILS.write(curve, Path(output.details))
