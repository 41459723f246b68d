from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.poker.agents import draw_styles, fitted_population
from pokerbeliefs.probes.settings import SPLITS
from pokerbeliefs.studies.real_play.run import score_policies

with running(snakemake) as (inputs, output, params):
    splits = {split: read_hands(Path(inputs[split])) for split in SPLITS}
    populations = {
        "fitted_policy": fitted_population(Path(inputs.policy)),
        "myopic_policy": draw_styles(params.myopic),
    }
    metrics = score_policies(splits, populations, params.seed)
    write_metrics(metrics, output[0], dataset=snakemake.wildcards.real)
