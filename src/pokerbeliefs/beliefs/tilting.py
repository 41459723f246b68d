"""What the observer would believe and predict if it had other evidence on the player to act."""

import numpy as np

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.arrays import Array, Record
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
        kinds[row] = np.tensordot(joint, observer.policy_at(decision, decision["board"]))
    return ranges, kinds


def predict_elsewhere(
    observer: Observer, decisions: Array, viewers: Array, situations: Array
) -> Array:
    """(rows, BETTING_KINDS) how each decision's player would act in another decision's situation.

    The player keeps its board, and its holding and style follow the posterior that the viewer has
    before its own decision.
    """
    kinds = np.zeros((len(decisions), BETTING_KINDS))
    for row, decision in enumerate(decisions):
        joint, _ = _posterior_before(observer, decision, int(viewers[row]))
        kinds[row] = np.tensordot(joint, observer.policy_at(situations[row], decision["board"]))
    return kinds / kinds.sum(axis=1, keepdims=True)


def _posterior_before(observer: Observer, decision: Record, viewer: int) -> tuple[Array, Array]:
    """Over the player's holding and style (holdings, styles); and each holding's equity level."""
    hand = int(decision["hand"])
    step = int(decision["event"] - observer.hands.offsets[hand])
    beliefs = observer.watch(hand, viewer, step, with_styles=False)
    return beliefs.joint[decision["seat"]], beliefs.levels[-1]
