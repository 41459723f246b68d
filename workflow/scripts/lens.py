from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_rows
from pokerbeliefs.probes.probes import Probes
from pokerbeliefs.probes.storage import save_probes
from pokerbeliefs.studies.lens.run import compare_lenses

with running(snakemake) as (inputs, output, params):
    models = [load_model(folder, params.device) for folder in (inputs.trained, inputs.untrained)]
    rows = load_rows(inputs, params.lens.hands, params.context)
    metrics, lens = compare_lenses(*models, rows, params.lens)
    write_metrics(metrics, output.metrics, analysis="lens", site="decision", **params.key)
    save_probes({("lens", "linear"): Probes([lens])}, Path(output.lens))
