"""Whose view of a hand is taken, when nobody says."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.poker.cards import DECK_SIZE
from pokerbeliefs.poker.events import MAX_SEATS, NOBODY


def known_seats(hands: Hands) -> Array:
    """(hands, MAX_SEATS): whose two cards are on record, in the deal or from a show."""
    is_seated = np.arange(MAX_SEATS) < hands.players[:, None]
    return is_seated & (replay(hands).outcomes["holes"] < DECK_SIZE).all(axis=2)


def first_seats(eligible: Array) -> Array:
    """Each hand's first eligible seat, or `NOBODY`. To choose by the play would foretell it."""
    return np.where(eligible.any(axis=1), eligible.argmax(axis=1), NOBODY)
