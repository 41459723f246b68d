from pathlib import Path

from job import running

from pokerbeliefs.hands.showdown_cards import without_showdown_cards
from pokerbeliefs.hands.storage import read_hands, write_hands
from pokerbeliefs.studies.real_play.sittings import split_by_sitting

with running(snakemake) as (inputs, output, params):
    hands = without_showdown_cards(read_hands(Path(inputs.hands), most=params.most_hands))
    for split, own in split_by_sitting(hands, params.held_out_share, params.seed).items():
        write_hands(own, Path(output[split]))
