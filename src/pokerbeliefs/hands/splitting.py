"""Dividing real hands by their content, so that copies of one hand never straddle a split."""

import hashlib
import logging

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.poker.cards import UNKNOWN
from pokerbeliefs.poker.events import DEAL_HOLE, SHOW_MUCK

logger = logging.getLogger(__name__)


def identities(hands: Hands) -> Array:
    """A hash (hands,) that is equal for copies of a hand.

    With every hole card on record, the cards and the play say which hand it is. Without them many
    hands play alike, so the other fields, such as the time and the players, count too.
    """
    hashes = np.empty(len(hands), np.uint64)
    for hand in range(len(hands)):
        events = hands.events[hands.offsets[hand] : hands.offsets[hand + 1]]
        hidden = (events["cards"][events["kind"] == DEAL_HOLE] == UNKNOWN).any()
        play = events[events["kind"] != SHOW_MUCK]
        parts = [play[name].tobytes() for name in ("kind", "seat", "amount", "cards")]
        parts.append(hands.setups["stacks"][hand].tobytes())
        if hidden:
            parts += sorted((hands.extras[hand] or "").encode().splitlines())
        hashes[hand] = int.from_bytes(hashlib.blake2b(b"".join(parts), digest_size=8).digest())
    return hashes


def split_hands(hands: Hands, test_share: float) -> tuple[Hands, Hands]:
    """Hands to train on and hands to test on, in random order, with one copy of each."""
    hashes, first_copies = np.unique(identities(hands), return_index=True)
    logger.info("%d hands are copies of others, and count once", len(hands) - len(hashes))
    for_test = hashes / 2.0**64 < test_share
    return hands[first_copies[~for_test]], hands[first_copies[for_test]]
