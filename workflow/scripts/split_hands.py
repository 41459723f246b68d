from pathlib import Path

import numpy as np
from job import running

from pokerbeliefs.hands.showdown_cards import DealtCards
from pokerbeliefs.hands.splitting import identities, split_hands
from pokerbeliefs.hands.storage import read_hands, write_hands

with running(snakemake) as (inputs, output, params):
    hands = read_hands(Path(inputs.hands))
    for_model, for_test = split_hands(hands, params.test_share)
    write_hands(DealtCards([hands]).without_suspect(for_model), Path(output.model))
    np.save(output.identities, identities(for_model))
    write_hands(for_test, Path(output.held_out))
