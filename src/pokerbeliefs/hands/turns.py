"""Recorded decisions, put to a policy."""

from functools import partial

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.poker.agents import Population
from pokerbeliefs.poker.events import BET_RAISE, NOBODY
from pokerbeliefs.poker.policies.interface import NO_ACTION, NO_SIZE, TURN, Turns

_FIELDS = list(TURN.names or ())


class PublicPlay:
    """What the table saw of some hands, from all their betting decisions in order."""

    def __init__(self, decisions: Array) -> None:
        self._turns = np.zeros(len(decisions), TURN)
        self._turns[_FIELDS] = decisions[_FIELDS]
        self._firsts = np.searchsorted(decisions["hand"], decisions["hand"])

    def turns(
        self, rows: Array, holes: Array | None, levels: Array, styles: Array, boards: Array
    ) -> Turns:
        """Those decisions on `boards`. The others may have one row, which then serves all."""
        situations = self._turns[rows]
        situations["kind"], situations["size_bin"] = NO_ACTION, NO_SIZE
        situations["board"] = boards

        def for_each(values: Array) -> Array:
            return np.repeat(values, len(rows), axis=0) if len(values) == 1 else values

        cards = None if holes is None else for_each(holes)
        return Turns(
            situations, for_each(levels), for_each(styles[None]), cards, partial(self.history, rows)
        )

    def history(self, rows: Array) -> Array:
        """(rows, longest): see `Turns.history`."""
        firsts = self._firsts[rows]
        earlier = firsts[:, None] + np.arange((rows - firsts).max(initial=0))
        turns = self._turns.take(earlier, mode="clip")
        padding = np.zeros((), TURN)
        padding["seat"], padding["kind"], padding["size_bin"] = NOBODY, NO_ACTION, NO_SIZE
        turns[earlier >= rows[:, None]] = padding
        return turns


def likelihoods(population: Population, turns: Turns, kinds: Array, decisions: Array) -> Array:
    """(turns, holdings, styles): the chance of what was done, from the policy's `kinds` there.

    A real player may pick a size that no agent would. That size is no evidence.
    """
    chances = kinds[np.arange(len(decisions)), :, :, decisions["kind"]]
    if len(raises := np.flatnonzero(decisions["kind"] == BET_RAISE)):
        sizes, bins = population.sizes(turns[raises]), decisions["size_bin"][raises]
        of_size = sizes[np.arange(len(raises)), :, :, bins]
        of_size[~of_size.any(axis=(1, 2))] = 1
        chances[raises] *= of_size
    return chances
