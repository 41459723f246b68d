"""Known yes-or-no facts of a decision."""

import numpy as np

from pokerbeliefs.core.arrays import Array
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
