"""The best possible prediction of an agent's action by someone who sees that agent's cards."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.agents import kind_probabilities, size_menu, size_probabilities, strength_of
from pokerbeliefs.poker.cards import mask_of
from pokerbeliefs.poker.equity_table import find_board, find_holding, load_equity_table
from pokerbeliefs.poker.events import BET_RAISE, BETTING_KINDS, MAX_SEATS
from pokerbeliefs.poker.situation import SIZES


def predict_from_cards(decisions: Array, population: Array, levels: Array | None = None) -> Array:
    """Probabilities (decisions, BETTING_KINDS), for all betting decisions of simulated hands.

    The policy is averaged over the posterior of the player's style, which only that player's own
    earlier actions and sizes inform. With `levels`, each decision is predicted as if the player's
    equity were at that level there, and had been the real one before.
    """
    real = equity_levels(decisions)
    return _predict(decisions, population, real, real if levels is None else levels)


def equity_levels(decisions: Array) -> Array:
    """(decisions,) all that the policy sees of the player's cards."""
    return _levels(decisions, *load_equity_table())


@kernel
def _levels(decisions: Array, boards: Array, table: Array) -> Array:
    levels = np.empty(len(decisions), np.uint8)
    for index, decision in enumerate(decisions):
        row, renaming = find_board(boards, mask_of(decision.board))
        levels[index] = table[row, find_holding(decision.hole[0], decision.hole[1], renaming)]
    return levels


@kernel
def _predict(decisions: Array, population: Array, levels: Array, supposed_levels: Array) -> Array:
    predictions = np.zeros((len(decisions), BETTING_KINDS))
    posteriors = np.empty((MAX_SEATS, len(population)))
    menu, sizes = np.empty(SIZES), np.empty(SIZES)
    for index, decision in enumerate(decisions):
        if index == 0 or decision.hand != decisions[index - 1].hand:
            posteriors[:] = 1 / len(population)
        posterior = posteriors[decision.seat]
        strength = strength_of(levels[index], decision)
        supposed_strength = strength_of(supposed_levels[index], decision)
        size_menu(decision, menu)
        for style in range(len(population)):
            kinds = supposed = kind_probabilities(strength, decision, population[style])
            if supposed_strength != strength:
                supposed = kind_probabilities(supposed_strength, decision, population[style])
            for kind in range(BETTING_KINDS):
                predictions[index, kind] += posterior[style] * supposed[kind]
            posterior[style] *= kinds[decision.kind]
            if decision.kind == BET_RAISE:
                size_probabilities(strength, decision, population[style], menu, sizes)
                posterior[style] *= sizes[decision.size_bin]
        posterior /= posterior.sum()
    return predictions
