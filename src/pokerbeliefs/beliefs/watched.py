"""Hands as the observer watched them, lined up with their tokens."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pokerbeliefs.beliefs.summaries import Summaries
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import present_state, public_history
from pokerbeliefs.model.encoding import action_tokens, prefixes_in_view
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.poker.events import BETTING_KINDS, MAX_SEATS
from pokerbeliefs.probes.betting import Betting, betting_in


@dataclass(frozen=True, eq=False)
class Watched(Betting):
    summaries: Summaries

    @property
    def by_opponent(self) -> Array:
        return self.decisions["seat"] != self.summaries.viewer

    @property
    def has_acted(self) -> Array:
        """Whether the player acted earlier in the hand. Until then, its range is the prior."""
        players = self.decisions["hand"] * MAX_SEATS + self.decisions["seat"]
        acted = np.ones(len(players), bool)
        acted[np.unique(players, return_index=True)[1]] = False
        return acted

    def rows(self) -> pd.DataFrame:
        columns = {name: self.decisions[name] for name in ("hand", "event", "seat", "street")}
        return pd.DataFrame({"split": self.splits, "viewer": self.summaries.viewer} | columns)

    def inputs(self, rows: Array, after_action: bool = False) -> Sequences:
        """What the viewer has seen at each row's seat token, or once its action is over."""
        chosen = self.decisions[rows]
        further = action_tokens(chosen) if after_action else 0
        return prefixes_in_view(self.encoding, chosen, self.summaries.viewer[rows], further)

    def present_state(self, rows: Array) -> Array:
        return present_state(self.decisions[rows])

    def action_counts(self, rows: Array) -> Array:
        return public_history(self.decisions, rows)


def line_up(splits: dict[str, tuple[Hands, Summaries]], context: int) -> Watched:
    """Join each split's hands and their summaries, leaving out hands that are too long."""
    for hands, summaries in splits.values():
        if np.count_nonzero(hands.events["kind"] < BETTING_KINDS) != len(summaries.viewer):
            raise ValueError("the summaries are not of these hands")
    betting = betting_in({split: hands for split, (hands, _) in splits.items()}, context)
    parts = [
        summaries[betting.places[betting.splits == split]]
        for split, (_, summaries) in splits.items()
    ]
    return Watched(**vars(betting), summaries=Summaries.concatenate(parts))
