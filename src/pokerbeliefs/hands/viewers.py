"""Whose view of a hand is taken, when nobody says."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.hands.showdown_cards import dealt_face_up
from pokerbeliefs.poker.cards import DECK_SIZE
from pokerbeliefs.poker.events import MAX_SEATS, NOBODY


def known_seats(hands: Hands) -> Array:
    """(hands, MAX_SEATS): whose two cards are on record, in the deal or from a show."""
    is_seated = np.arange(MAX_SEATS) < hands.players[:, None]
    return is_seated & (replay(hands).outcomes["holes"] < DECK_SIZE).all(axis=2)


def natural_viewers(hands: Hands, among: Array | bool = True) -> Array:
    """(hands, MAX_SEATS): those with known cards, but a show counts only if the deal gives none.

    So a player's own history is seen from that player's seat, whoever else reaches a showdown.
    """
    known = known_seats(hands) & among
    dealt = known & dealt_face_up(hands)
    return np.where(dealt.any(axis=1, keepdims=True), dealt, known)


def first_seats(eligible: Array) -> Array:
    """Each hand's first eligible seat, or `NOBODY`. To choose by the play would foretell it."""
    return np.where(eligible.any(axis=1), eligible.argmax(axis=1), NOBODY)
