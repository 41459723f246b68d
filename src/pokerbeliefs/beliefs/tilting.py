"""What the observer would believe and predict if it had other evidence on the player to act."""

import numpy as np

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.agents import kind_probabilities, strength_of
from pokerbeliefs.poker.equity_table import HOLDINGS, TOP_LEVEL
from pokerbeliefs.poker.events import BETTING_KINDS


def tilted_beliefs(
    observer: Observer, decisions: Array, viewers: Array, tilts: Array
) -> tuple[Array, Array]:
    """Tilted ranges (rows, holdings), and the actions (rows, BETTING_KINDS) that they predict.

    The evidence has the likelihood `exp(tilt * equity)`, for a holding's equity against one random
    hand. So a tilt of zero gives the observer's own beliefs.
    """
    ranges, kinds = (np.zeros((len(decisions), size)) for size in (len(HOLDINGS), BETTING_KINDS))
    for row, decision in enumerate(decisions):
        joint, levels = _posterior_before(observer, decision, int(viewers[row]))
        joint = joint * np.exp(tilts[row] * (levels / TOP_LEVEL))[:, None]
        joint /= joint.sum()
        ranges[row] = joint.sum(axis=1)
        _predict(decision, observer.population, joint, levels, kinds[row])
    return ranges, kinds


def predict_elsewhere(
    observer: Observer, decisions: Array, viewers: Array, situations: Array
) -> Array:
    """(rows, BETTING_KINDS) how each decision's player would act in another decision's situation.

    The player's equity and style follow the posterior that the viewer has before its own decision.
    """
    kinds = np.zeros((len(decisions), BETTING_KINDS))
    for row, decision in enumerate(decisions):
        joint, levels = _posterior_before(observer, decision, int(viewers[row]))
        _predict(situations[row], observer.population, joint.astype(float), levels, kinds[row])
    return kinds / kinds.sum(axis=1, keepdims=True)


def _posterior_before(observer: Observer, decision: Record, viewer: int) -> tuple[Array, Array]:
    """Over the player's holding and style (holdings, styles); and each holding's equity level."""
    hand = int(decision["hand"])
    beliefs = observer.watch(hand, viewer, int(decision["event"] - observer.hands.offsets[hand]))
    return beliefs.joint[decision["seat"]], beliefs.levels[-1]


@kernel
def _predict(
    decision: Record, population: Array, joint: Array, levels: Array, kinds: Array
) -> None:
    by_level = np.zeros((TOP_LEVEL + 1, len(population)))
    for holding in range(len(joint)):
        for style in range(len(population)):
            by_level[levels[holding], style] += joint[holding, style]
    for level in np.nonzero(by_level.sum(axis=1))[0]:
        strength = strength_of(int(level), decision)
        for style in range(len(population)):
            probabilities = kind_probabilities(strength, decision, population[style])
            for kind in range(BETTING_KINDS):
                kinds[kind] += by_level[level, style] * probabilities[kind]
