"""Known yes-or-no facts of a decision, and how well a single unit detects each."""

from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.poker.cards import DECK_SIZE, RANKS, SUITS
from pokerbeliefs.poker.evaluator import CATEGORIES, FLUSH, STRAIGHT
from pokerbeliefs.poker.table import PREFLOP, RIVER, STREETS
from pokerbeliefs.probes.targets import hand_rank


def card_concepts(decisions: Array) -> dict[str, Array]:
    """Masks that depend on the player's own cards. A draw lacks one card, with one to come."""
    cards = np.hstack([decisions["hole"], decisions["board"]]).astype(int)
    ranks, suits = np.where(cards < DECK_SIZE, np.divmod(cards, len(SUITS)), -1)
    held = (ranks[..., None] == np.arange(-1, len(RANKS)) % len(RANKS)).any(axis=1)
    in_a_row = np.lib.stride_tricks.sliding_window_view(held, 5, axis=1).sum(axis=2).max(axis=1)
    of_a_suit = (suits[..., None] == np.arange(len(SUITS))).sum(axis=1).max(axis=1)
    rank, postflop = hand_rank(decisions), decisions["street"] > PREFLOP
    may_draw = postflop & (decisions["street"] < RIVER)
    made = {CATEGORIES[k].replace(" ", "_"): postflop & (rank == k) for k in range(FLUSH + 1)}
    return made | {
        "pocket_pair": ranks[:, 0] == ranks[:, 1],
        "flush_draw": may_draw & (of_a_suit == 4) & (rank < FLUSH),
        "straight_draw": may_draw & (in_a_row == 4) & (rank < STRAIGHT),
    }


def public_concepts(decisions: Array) -> dict[str, Array]:
    """Masks of what everyone can see."""
    return {name: decisions["street"] == street for street, name in enumerate(STREETS)} | {
        "in_the_blinds": decisions["seat"] < 2,
        "in_position": decisions["behind"] == 0,
        "facing_a_bet": (decisions["to_call"] > 0) & (decisions["raises"] > 0),
    }


class Detector(NamedTuple):
    """Says yes where one unit reaches a threshold."""

    unit: int
    threshold: float

    def __call__(self, units: Array) -> Array:
        return units[:, self.unit] >= self.threshold


def best_detectors(units: Array, concepts: list[Array]) -> list[Detector]:
    """For each concept (rows,), the one of units (rows, units) and the threshold of highest F1."""
    by_unit = np.ascontiguousarray(units.T)
    order = np.argsort(-by_unit, axis=1)
    falling = np.take_along_axis(by_unit, order, axis=1)
    # A threshold cannot part equal values.
    unit, place = np.nonzero(np.diff(falling, axis=1, append=-np.inf))
    detectors = []
    for concept in concepts:
        hits = concept[order].cumsum(axis=1, dtype=np.int32)[unit, place]
        best = np.argmax(hits / (place + 1 + concept.sum()))
        detectors.append(Detector(int(unit[best]), float(falling[unit[best], place[best]])))
    return detectors


def f1_draws(bootstrap: Bootstrap, concept: Array, said: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return 2 * bootstrap.sums(concept & said) / bootstrap.sums(concept.astype(int) + said)
