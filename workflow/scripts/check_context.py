from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.context import require_room

SAMPLE = 2000

with running(snakemake) as (inputs, output, params):
    if real := paths(inputs.hands):
        require_room(read_hands(*real, most=SAMPLE), params.context)
    share = require_room(simulate(params.game, SAMPLE, 0, "context"), params.context)
    Path(output[0]).write_text(f"{share:.1%} of simulated hands fit in {params.context} tokens\n")
