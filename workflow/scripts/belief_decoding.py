from pathlib import Path

from job import running
from watched_inputs import load_watched

from pokerbeliefs.beliefs.decoding import decode_beliefs
from pokerbeliefs.core.metrics import DETAILS, METRICS, metrics_table
from pokerbeliefs.probes.probe_set import open_stream
from pokerbeliefs.probes.storage import save_probes

with running(snakemake) as (inputs, output, params):
    watched, stream = load_watched(inputs, params), open_stream(Path(inputs.stream))
    target, device = snakemake.wildcards.target, params.device
    results, details = decode_beliefs(watched, stream, target, params.fitting, device)
    where = {"dataset": "simulated", "site": "decision", "target": target}
    METRICS.write(metrics_table(results.metrics, **where, **params.labels), Path(output.metrics))
    DETAILS.write(details, Path(output.details))
    save_probes(results.probes(), Path(output.probes))
