from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.probes.probe_set import open_stream
from pokerbeliefs.probes.settings import LabelSettings
from pokerbeliefs.probes.storage import save_probes
from pokerbeliefs.probes.targets import find_target
from pokerbeliefs.studies.beliefs.run import decode_beliefs

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    stream, target = open_stream(Path(inputs.stream)), find_target(params.entry)
    labelling = LabelSettings(**params.labelling)
    results, details = decode_beliefs(
        rows, stream, target, labelling, params.fitting, params.device, params.ceilings
    )
    where = {"site": "decision", "target": snakemake.wildcards.target}
    write_metrics(results.metrics, output.metrics, **where, **params.key)
    DETAILS.write(details, Path(output.details))
    save_probes(results.probes(), Path(output.probes))
