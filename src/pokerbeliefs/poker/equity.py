"""A hand's share of the pot at showdown, with ties split."""

from typing import Any

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import inlined_kernel, kernel, summing_kernel
from pokerbeliefs.core.random import new_stream, random_bits, start_item
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import BOARD_SIZE, DECK_SIZE, card_bit, mask_of
from pokerbeliefs.poker.evaluator import evaluate, evaluate_masks

_BLOCK = 500
_CARDS_A_DRAW, _DIGIT_BITS, _FRACTION_BITS = np.uint64(4), np.uint64(6), np.uint64(58)


def monte_carlo_equity(
    holes: Array, boards: Array, opponents: Array, rollouts: int, seed: int
) -> Array:
    """Equity (rows,) of holes (rows, 2) on boards (rows, 5) against random hands (rows,).

    Board places not yet dealt hold `NO_CARD`. The standard error is at most
    `0.5 / sqrt(rollouts)`.
    """
    if (holes >= DECK_SIZE).any():
        raise InputError("equity needs known hole cards")
    return _roll_out(holes, boards, opponents, rollouts, new_stream(seed, "equity"))


@kernel
def _roll_out(
    holes: Array, boards: Array, opponents: Array, rollouts: int, stream: Record
) -> Array:
    equity = np.zeros(len(holes))
    for row in range(len(holes)):
        start_item(stream, row)
        hole, board = mask_of(holes[row]), mask_of(boards[row])
        deck = np.array([card_bit(c) for c in range(DECK_SIZE) if not card_bit(c) & (hole | board)])
        to_come = BOARD_SIZE - count_bits(board)
        for done in range(0, rollouts, _BLOCK):
            hands = np.empty((1 + opponents[row], min(_BLOCK, rollouts - done)), np.int64)
            _deal(deck, hole, board, to_come, stream, hands)
            equity[row] += shares_won(hands)
    return equity / rollouts


@kernel
def _deal(deck: Array, hole: int, board: int, to_come: int, stream: Record, hands: Array) -> None:
    """Fill in the masks of `shares_won`, by shuffling as much of the deck as is dealt."""
    for rollout in range(hands.shape[1]):
        fraction, runout = np.uint64(0), board
        for place in range(to_come):
            card, fraction = _next_card(deck, place, fraction, stream)
            runout |= card
        hands[0, rollout] = runout | hole
        for rival in range(1, len(hands)):
            first, fraction = _next_card(deck, to_come + 2 * rival - 2, fraction, stream)
            second, fraction = _next_card(deck, to_come + 2 * rival - 1, fraction, stream)
            hands[rival, rollout] = runout | first | second


@inlined_kernel
def _next_card(deck: Array, place: int, fraction: Any, stream: Record) -> tuple[int, Any]:
    """One step of Fisher and Yates's shuffle. A random fraction has digits enough for four."""
    at = np.uint64(place)
    if at % _CARDS_A_DRAW == 0:
        fraction = random_bits(stream)
    fraction = (fraction >> _DIGIT_BITS) * (np.uint64(len(deck)) - at)
    other = at + (fraction >> _FRACTION_BITS)
    card = deck[other]
    deck[at], deck[other] = card, deck[at]
    return card, fraction << _DIGIT_BITS


@summing_kernel
def shares_won(hands: Array) -> float:
    """The first player's total share of the pots, from seven-card masks (players, showdowns)."""
    count = hands.shape[1]
    own, theirs = np.empty(count, np.int32), np.empty(count, np.int32)
    differs = 0
    for deal in range(count):
        differs |= hands[0, deal] ^ hands[0, 0]
    if not differs:
        own[:] = evaluate(hands[0, 0])
    else:
        evaluate_masks(hands[0], own)
    winners = np.ones(count, np.float32)
    for rival in range(1, len(hands)):
        evaluate_masks(hands[rival], theirs)
        for deal in range(count):
            # A beaten hand shares the pot with infinitely many.
            winners[deal] += np.inf if theirs[deal] > own[deal] else theirs[deal] == own[deal]
    total = 0.0
    for deal in range(count):
        total += np.float32(1) / winners[deal]
    return total
