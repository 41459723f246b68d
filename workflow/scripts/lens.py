from pathlib import Path

from job import running
from model_inputs import load_models
from split_inputs import load_betting, write_metrics

from pokerbeliefs.interpret.lens import compare_lenses
from pokerbeliefs.probes.probes import Probes
from pokerbeliefs.probes.storage import save_probes

with running(snakemake) as (inputs, output, params):
    betting = load_betting(inputs, params, params.lens.hands)
    rows, lens = compare_lenses(*load_models(inputs, params), betting, params.lens)
    write_metrics(rows, params, output.metrics, analysis="lens")
    save_probes({("lens", "linear"): Probes([lens])}, Path(output.lens))
