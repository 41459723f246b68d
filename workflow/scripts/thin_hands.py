from pathlib import Path

import numpy as np
from job import paths, running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.showdown_cards import DealtCards
from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.hands.unseen import Seen, write_test_hands
from pokerbeliefs.model.record import real_hands_seen

with running(snakemake) as (inputs, output, params):
    real = [*map(np.load, paths(inputs.seen)), *map(real_hands_seen, paths(params.models))]
    seen = Seen(np.concatenate([np.zeros(0, np.uint64), *real]), params.simulated)
    file, dealt = Path(inputs.held_out or inputs.all), DealtCards(read_in_chunks(Path(inputs.all)))
    counts = write_test_hands(file, seen, dealt, params.most, Path(output.hands))
    rows = [{"metric": metric, "value": count} for metric, count in counts.items()]
    write_metrics(rows, output.counts, analysis="import", dataset=snakemake.wildcards.real)
