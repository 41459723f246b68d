"""What the observer would predict if it had other evidence on the player to act."""

import numpy as np

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.agents import kind_probabilities, strength_of
from pokerbeliefs.poker.equity_table import TOP_LEVEL
from pokerbeliefs.poker.events import BETTING_KINDS


def tilted_beliefs(
    observer: Observer, decisions: Array, viewers: Array, tilts: Array
) -> tuple[Array, Array]:
    """Range strengths (rows,) and predicted actions (rows, BETTING_KINDS) under tilted ranges.

    The evidence has the likelihood `exp(tilt * equity)`, for a holding's equity against one random
    hand. So a tilt of zero gives the observer's own beliefs.
    """
    strengths, kinds = np.zeros(len(decisions)), np.zeros((len(decisions), BETTING_KINDS))
    for row, decision in enumerate(decisions):
        hand = int(decision["hand"])
        before = int(decision["event"] - observer.hands.offsets[hand])
        beliefs = observer.watch(hand, int(viewers[row]), before)
        own = beliefs.joint[decision["seat"]], beliefs.levels[-1]
        strengths[row] = _tilt(decision, observer.population, *own, tilts[row], kinds[row])
    return strengths, kinds


@kernel
def _tilt(
    decision: Record, population: Array, joint: Array, levels: Array, tilt: float, kinds: Array
) -> float:
    """Write the predicted `kinds`, and return the range's strength."""
    by_level = np.zeros((TOP_LEVEL + 1, len(population)))
    for holding in range(len(joint)):
        for style in range(len(population)):
            by_level[levels[holding], style] += joint[holding, style]
    range_strength = 0.0
    for level in np.nonzero(by_level.sum(axis=1))[0]:
        strength, equity = strength_of(int(level), decision), level / TOP_LEVEL
        likelihood = np.exp(tilt * equity)
        for style in range(len(population)):
            mass = by_level[level, style] * likelihood
            range_strength += mass * equity
            chances = kind_probabilities(strength, decision, population[style])
            for kind in range(BETTING_KINDS):
                kinds[kind] += mass * chances[kind]
    total = kinds.sum()
    kinds /= total
    return range_strength / total
