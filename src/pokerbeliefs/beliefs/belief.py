"""What a viewer believes of the player to act: by Bayes's rule, or without ever updating."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from pokerbeliefs.beliefs.observer import levels_on
from pokerbeliefs.beliefs.ranges import (
    class_probabilities,
    possible_holdings,
    range_grid,
    range_strength,
)
from pokerbeliefs.beliefs.summaries import Summaries
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.poker.agents import Population
from pokerbeliefs.poker.cards import BOARD_SIZE, NO_CARD, mask_of
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.equity_table import load_equity_table


@dataclass(frozen=True, eq=False)
class Belief:
    """Arrays have `rows` first, and mean what they do in `Summaries`."""

    strength: Array
    classes: Array
    grid: Array
    traits: Array
    equity_vs_ranges: Array
    find_ranges: Callable[[], Array]

    @cached_property
    def ranges(self) -> Array:
        """(rows, 1326) the probability of each of `HOLDINGS`. It is worked out only if used."""
        return self.find_ranges()

    def with_ranges(self, ranges: Array, boards: Array) -> "Belief":
        """The same but for other ranges, on boards (rows, 5)."""
        strength, classes, grid = _summarised(ranges, boards)
        return replace(
            self, strength=strength, classes=classes, grid=grid, find_ranges=lambda: ranges
        )


def observed_belief(
    watch: Callable[[], tuple[Summaries, Array]], stored: Summaries | None
) -> Belief:
    """`watch` runs the observer for summaries and ranges. Stored summaries may spare that."""
    watch = cache(watch)
    known = watch()[0] if stored is None else stored
    parts = known.strength, known.classes, known.grid, known.traits, known.equity_vs_ranges
    return Belief(*parts, lambda: watch()[1])


def prior_belief(
    decisions: Array,
    viewers: Array,
    own_cards: Array,
    population: Population,
    rollouts: int,
    seed: int,
) -> Belief:
    """Of a viewer who sees `own_cards` (rows, 2) and the board, but learns nothing from play."""
    known = np.column_stack([decisions["board"], own_cards, decisions["seat"] == viewers])
    # Many rows know the same cards, and so share their prior.
    distinct, of_row = np.unique(known, axis=0, return_inverse=True)
    boards, holes, own_turn = np.split(distinct, [BOARD_SIZE, -1], axis=1)
    rows = np.arange(len(distinct))[:, None]
    is_seen, is_own = np.zeros((2, len(distinct), NO_CARD + 1), bool)
    is_seen[rows, boards] = is_seen[rows, holes] = is_own[rows, holes] = True
    possible = np.where(own_turn, possible_holdings(~is_own), possible_holdings(is_seen))
    ranges = possible / possible.sum(axis=1, keepdims=True, dtype=np.float32)
    strength, classes, grid = (part[of_row] for part in _summarised(ranges, boards))
    seen = own_cards, decisions["board"], decisions["opponents"]
    equity = monte_carlo_equity(*seen, rollouts, seed)
    average_style = np.zeros((len(decisions), len(population[0])))
    return Belief(strength, classes, grid, average_style, equity, lambda: ranges[of_row])


def _summarised(ranges: Array, boards: Array) -> tuple[Array, Array, Array]:
    """The strength, classes and grid of each range."""
    levels = np.array([levels_on(mask_of(board), *load_equity_table()) for board in boards.copy()])
    return range_strength(ranges, levels), class_probabilities(ranges, levels), range_grid(ranges)
