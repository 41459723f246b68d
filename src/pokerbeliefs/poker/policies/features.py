"""What a fitted policy sees of a turn and of a holding. Every column is of the order of one."""

import math

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import ALL_RANKS, RANKS, SUITS, card_bit, mask_of, suit_ranks
from pokerbeliefs.poker.equity_table import TOP_LEVEL
from pokerbeliefs.poker.evaluator import FULL_HOUSE, category_of_mask
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, FOLD

PUBLIC_COLUMNS, HOLDING_COLUMNS = 56, 54

_RANKS, _SUITS = len(RANKS), len(SUITS)
_ACE = _RANKS - 1


@kernel
def public_features(situations: Array, history: Array) -> Array:
    """(turns, PUBLIC_COLUMNS)."""
    features = np.zeros((len(situations), PUBLIC_COLUMNS), np.float32)
    for turn, now in enumerate(situations):
        row = features[turn]
        at = _note_situation(now, row)
        at = _note_history(now, history[turn], row, at)
        _note_board(mask_of(now.board), row, at)
    return features


@kernel
def note_holding(hole: Array, level: int, board: int, row: Array) -> None:
    """Write (HOLDING_COLUMNS,) for two cards on a board's mask."""
    row[:] = 0
    equity = (level + 0.5) / (TOP_LEVEL + 1)
    first, second = _signed(hole[0]), _signed(hole[1])
    high, low = max(first, second) >> 2, min(first, second) >> 2
    at = _put(row, 0, (4 * equity - 2, math.log(equity / (1 - equity)) / 2, high / 6, low / 6))
    at = _put(row, at, (high == low, (first ^ second) & 3 == 0))
    if board:
        own = card_bit(first) | card_bit(second)
        _note_fit(own, high, low, board, row, at + 2 * _RANKS + 4)
    else:
        at = _mark(row, _mark(row, at, high, _RANKS), low, _RANKS)
        _mark(row, at, high - low - 1, 4)


@kernel
def _note_situation(now: Record, row: Array) -> int:
    at = _mark(row, 0, now.street, 4)
    at = _mark(row, at, now.raises, 4)
    at = _mark(row, at, now.opponents - 1, 3)
    at = _mark(row, at, now.behind, 4)
    at = _mark(row, at, now.yet_to_act, 6)
    blind, pot = float(now.min_bet), float(max(now.pot, 1))
    left = min(now.all_in_total - now.highest_bet, 1000 * now.min_bet)
    chips = (
        math.log(pot / blind) / 2,
        math.log1p(now.to_call / blind) / 2,
        4 * now.to_call / (pot + now.to_call),
        math.log1p(max(left, 0) / (pot + now.to_call)) / 2,
    )
    at = _put(row, at, chips)
    flags = now.seat == 0, now.seat == 1, now.to_call == 0, now.may_raise, now.is_aggressor
    return _put(row, at, flags)


@kernel
def _note_history(now: Record, history: Array, row: Array, start: int) -> int:
    """Checks, calls and raises, the player's own and the others', in three spans of the hand."""
    raiser_seat, raiser_has_checked, opened_from = -1, False, 0
    for past in history:
        if past.kind > FOLD:
            span = 0 if past.street == now.street else 1 if past.street == now.street - 1 else 2
            deed = 2 if past.kind == BET_RAISE else int(past.to_call > 0)
            row[start + 6 * span + 3 * (past.seat != now.seat) + deed] += 1
        if past.kind == BET_RAISE:
            opened_from = past.yet_to_act if raiser_seat < 0 else opened_from
            raiser_seat, raiser_has_checked = past.seat, False
        elif past.kind == CHECK_CALL and past.seat == raiser_seat:
            raiser_has_checked = True
    at = _put(row, start + 18, (raiser_seat > now.seat, raiser_has_checked))
    return _put(row, at, (opened_from / 3,))


@kernel
def _note_board(board: int, row: Array, at: int) -> None:
    if board:
        ranks = _ranks_of(board)
        most_suited = 0
        for suit in range(_SUITS):
            most_suited = max(most_suited, count_bits(suit_ranks(board, suit)))
        is_paired = count_bits(ranks) < count_bits(board)
        at = _put(row, at, (is_paired, most_suited > 2, most_suited > 3))
        _put(row, at, (math.log2(ranks) / 6 - 1, _in_a_straight(ranks) - 2.0))


@kernel
def _note_fit(own: int, high: int, low: int, board: int, row: Array, at: int) -> None:
    """How two cards meet the board: what they make, and what they draw to."""
    made = category_of_mask(own | board)
    at = _mark(row, at, made if made > category_of_mask(board) else 0, FULL_HOUSE + 1)
    on_board, held = _ranks_of(board), _ranks_of(own | board)
    paired = high if high == low or (on_board >> high) & 1 else low if (on_board >> low) & 1 else -1
    at = _mark(row, at, count_bits(on_board >> (paired + 1)) if paired >= 0 else -1, 3)

    suited, has_top_of_suit = 0, False
    for suit in range(_SUITS):
        mine, theirs = suit_ranks(own, suit), suit_ranks(board, suit)
        if mine and count_bits(mine | theirs) > suited:
            suited, has_top_of_suit = count_bits(mine | theirs), 2 * mine > (ALL_RANKS & ~theirs)
    outs = count_bits(_completing_ranks(held) & ~_completing_ranks(on_board))
    is_drawing = count_bits(board) < 5
    draws = suited == 4, suited == 3 and count_bits(board) == 3, outs > 0, outs > 1
    if is_drawing:
        _put(row, at, draws)
    is_busted = not is_drawing and (suited == 4 or outs > 0)
    above = on_board >> high == 0, on_board >> low == 0
    _put(row, at + len(draws), (is_busted, has_top_of_suit and suited > 2, above[0], above[1]))


@kernel
def _signed(card: int) -> int:
    """numba would turn sums of unsigned and signed integers into floats."""
    return np.int64(card)  # type: ignore[return-value]


@kernel
def _ranks_of(cards: int) -> int:
    return suit_ranks(cards, 0) | suit_ranks(cards, 1) | suit_ranks(cards, 2) | suit_ranks(cards, 3)


@kernel
def _in_a_straight(ranks: int) -> int:
    """The most of these ranks that one straight holds."""
    ranks, most = (ranks << 1) | (ranks >> _ACE), 0
    for lowest in range(_RANKS - 3):
        most = max(most, count_bits(ranks & (0b11111 << lowest)))
    return most


@kernel
def _completing_ranks(ranks: int) -> int:
    """The ranks that would each complete a straight."""
    ranks, completing = (ranks << 1) | (ranks >> _ACE), 0
    for lowest in range(_RANKS - 3):
        missing = ~ranks & (0b11111 << lowest)
        completing |= missing if count_bits(missing) == 1 else 0
    return (completing >> 1) | ((completing & 1) << _ACE)


@kernel
def _mark(row: Array, at: int, value: int, places: int) -> int:
    """A one in one of `places` columns, of which the last takes all larger values."""
    if value >= 0:
        row[at + min(value, places - 1)] = 1
    return at + places


@kernel
def _put(row: Array, at: int, values: tuple[float, ...]) -> int:
    for place in range(len(values)):
        row[at + place] = values[place]
    return at + len(values)
