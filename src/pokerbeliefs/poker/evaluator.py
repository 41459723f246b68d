"""The value of the best five cards among five, six or seven.

A value is one integer, greater for a better hand: the category, then a bit for each rank that
makes it, then a bit for each kicker.
"""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import inlined_kernel, kernel
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import RANKS, card_bit, suit_ranks

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "trips",
    "straight",
    "flush",
    "full house",
    "quads",
    "straight flush",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)

_RANK_BITS = len(RANKS)
_ACE = _RANK_BITS - 1
_BLOCK = 512
_CARD_BITS = np.array([card_bit.py_func(card) for card in range(256)])  # type: ignore[attr-defined]


@inlined_kernel
def _highest(ranks: int, count: int) -> int:
    """Among seven cards, there are never more than two to drop."""
    excess = count_bits(ranks) - count
    ranks &= ranks - (excess > 0)
    return ranks & (ranks - (excess > 1))


@inlined_kernel
def _best_straight(ranks: int) -> int:
    """One bit, higher for a higher straight, or zero. The ace also plays low."""
    ranks = (ranks << 1) | (ranks >> _ACE)
    starts = ranks & (ranks >> 1) & (ranks >> 2) & (ranks >> 3) & (ranks >> 4)
    return starts & ~(starts >> 1)


@inlined_kernel
def _if_flush(ranks: int) -> int:
    return ranks if count_bits(ranks) >= 5 else 0


@inlined_kernel
def evaluate(mask: int) -> int:
    """The value of the cards in a mask.

    It has no loop and no early return, so that a loop over it compiles to vector instructions.
    """
    clubs, diamonds = suit_ranks(mask, 0), suit_ranks(mask, 1)
    hearts, spades = suit_ranks(mask, 2), suit_ranks(mask, 3)
    suited = _if_flush(clubs) | _if_flush(diamonds) | _if_flush(hearts) | _if_flush(spades)
    any_minor, both_minors = clubs | diamonds, clubs & diamonds
    any_major, both_majors = hearts | spades, hearts & spades
    held = any_minor | any_major
    twice = both_minors | both_majors | (any_minor & any_major)
    thrice = (both_minors & any_major) | (both_majors & any_minor)
    quads = both_minors & both_majors
    straight = _best_straight(suited if suited else held)

    made, spare = _highest(twice, 2), held
    category = count_bits(made)  # HIGH_CARD, PAIR or TWO_PAIR
    kickers = 5 - 2 * category
    if thrice:
        category, made, kickers = TRIPS, _highest(thrice, 1), 2
        if twice != made:
            category, spare, kickers = FULL_HOUSE, twice, 1
    if quads:
        category, made, spare, kickers = QUADS, quads, held, 1
    # Seven cards cannot hold five ranks as well as a full house or quads.
    if suited:
        category, made, spare, kickers = FLUSH, 0, suited, 5
    if straight:
        category, made, spare = STRAIGHT_FLUSH if suited else STRAIGHT, straight, straight
    return (((category << _RANK_BITS) | made) << _RANK_BITS) | _highest(spare ^ made, kickers)


@kernel
def evaluate_masks(masks: Array, values: Array) -> None:
    for hand in range(len(values)):
        values[hand] = evaluate(masks[hand])


@kernel
def evaluate_all(cards: Array) -> Array:
    """Values (hands,) of up to seven cards (hands, places). Places may hold `NO_CARD`."""
    values, masks = np.empty(len(cards), np.int32), np.empty(_BLOCK, np.int64)
    for start in range(0, len(cards), _BLOCK):
        block = cards[start : start + _BLOCK]
        masks[:] = 0
        for place in range(cards.shape[1]):
            for hand in range(len(block)):
                masks[hand] |= _CARD_BITS[np.uint8(block[hand, place])]
        evaluate_masks(masks, values[start : start + _BLOCK])
    return values


@inlined_kernel
def category_of_mask(mask: int) -> int:
    return evaluate(mask) >> (2 * _RANK_BITS)


def category_of(values: Array) -> Array:
    """Indices into `CATEGORIES`."""
    return values >> (2 * _RANK_BITS)
