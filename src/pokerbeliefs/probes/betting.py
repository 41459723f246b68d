"""Every betting decision of the fit, validation and test hands, beside the hands' tokens."""

from dataclasses import dataclass

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.model.encoding import Encoding, encode, fits_context

_LEAST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Betting:
    hands: Hands
    """The splits' hands, one split after another."""
    encoding: Encoding
    decisions: Array
    """(rows,) `DECISION` records. Those of hands too long for the model are left out."""
    splits: Array
    """(rows,) each row's split."""
    places: Array
    """(rows,) each row's number among all the betting decisions of its split."""

    def sample(self, eligible: Array, most: dict[str, int], seed: int) -> Array:
        """Row numbers in order: from each split, up to `most` of the eligible, at random."""
        chosen = []
        for split, count in most.items():
            rows = np.flatnonzero(eligible & (self.splits == split))
            if len(rows) < _LEAST_ROWS:
                raise InputError(
                    f"only {len(rows)} usable decisions in the {split} hands: add more"
                )
            generator = np.random.default_rng(seed_sequence(seed, f"{split} rows"))
            chosen.append(generator.permutation(rows)[:count])
        return np.sort(np.concatenate(chosen))


def betting_in(splits: dict[str, Hands], context: int) -> Betting:
    hands = Hands.concatenate(list(splits.values()))
    played = replay(hands)
    encoding, decisions = encode(hands, played), played.decisions[is_betting(played.decisions)]
    split_of = np.repeat(np.arange(len(splits)), list(map(len, splits.values())))[decisions["hand"]]
    places = np.arange(len(decisions)) - np.searchsorted(split_of, split_of)
    fits = fits_context(encoding.sequences, context)[decisions["hand"]]
    names = np.array(list(splits))[split_of]
    return Betting(hands, encoding, decisions[fits], names[fits], places[fits])
