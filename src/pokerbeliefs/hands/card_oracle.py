"""The best possible prediction of an agent's action by someone who sees that agent's cards."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.hands.turns import PublicPlay, likelihoods
from pokerbeliefs.poker.agents import Population
from pokerbeliefs.poker.cards import mask_of
from pokerbeliefs.poker.equity_table import find_board, find_holding, load_equity_table
from pokerbeliefs.poker.events import BETTING_KINDS, MAX_SEATS
from pokerbeliefs.poker.policies.interface import Turns

_CHUNK = 2**18
"""Decisions times styles."""


def predict_from_cards(
    decisions: Array, population: Population, supposed: Array | None = None
) -> Array:
    """Probabilities (decisions, BETTING_KINDS), for all betting decisions of simulated hands.

    The policy is averaged over the posterior of the player's style, which only that player's own
    earlier actions and sizes inform. With `supposed`, each decision is predicted as if it had that
    record's hole cards and board, and had had the real ones before.
    """
    play, predictions = PublicPlay(decisions), np.empty((len(decisions), BETTING_KINDS))
    is_first = np.diff(decisions["hand"], prepend=-1) != 0
    posteriors, step = np.empty((MAX_SEATS, len(population))), _CHUNK // len(population)

    def turns_with(cards: Array, rows: Array) -> Turns:
        return own_turns(play, rows, cards[rows], population)

    for start in range(0, len(decisions), step):
        rows = np.arange(start, min(start + step, len(decisions)))
        kinds = population.kinds(turns := turns_with(decisions, rows))
        evidence = likelihoods(population, turns, kinds, decisions[rows])[:, 0]
        if supposed is not None:
            kinds = population.kinds(turns_with(supposed, rows))
        styles = _style_posteriors(evidence, decisions["seat"][rows], is_first[rows], posteriors)
        predictions[rows] = (styles[:, None] @ kinds[:, 0])[:, 0]
    return predictions


def own_turns(play: PublicPlay, rows: Array, cards: Array, population: Population) -> Turns:
    """Those turns, each with the one holding and the board of its record in `cards`."""
    holes = None if population.policy.sees_only_levels else cards["hole"][:, None].copy()
    return play.turns(rows, holes, equity_levels(cards)[:, None], population.styles, cards["board"])


def equity_levels(decisions: Array) -> Array:
    """(decisions,) the player's equity against one random hand, from 0 to 255."""
    return _levels(decisions, *load_equity_table())


@kernel
def _levels(decisions: Array, boards: Array, table: Array) -> Array:
    levels = np.empty(len(decisions), np.uint8)
    for index, decision in enumerate(decisions):
        row, renaming = find_board(boards, mask_of(decision.board))
        levels[index] = table[row, find_holding(decision.hole[0], decision.hole[1], renaming)]
    return levels


@kernel
def _style_posteriors(evidence: Array, seats: Array, is_first: Array, by_seat: Array) -> Array:
    """(decisions, styles) before each. `by_seat` carries a hand over from one call to the next."""
    posteriors = np.empty(evidence.shape)
    for row, seat in enumerate(seats):
        if is_first[row]:
            by_seat[:] = 1 / evidence.shape[1]
        total = 0.0
        for style in range(evidence.shape[1]):
            posteriors[row, style] = by_seat[seat, style]
            total += by_seat[seat, style] * evidence[row, style]
        for style in range(evidence.shape[1] if total else 0):
            by_seat[seat, style] *= evidence[row, style] / total
    return posteriors
