"""What anyone at the table can see at a decision, as columns for boosted trees."""

import math

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.cards import DECK_SIZE, RANKS, SUITS
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL
from pokerbeliefs.poker.situation import POT_FRACTIONS
from pokerbeliefs.poker.table import BOARD_CARDS

_PLAIN_FIELDS = ("seat", "street", "opponents", "behind", "yet_to_act", "raises")
_FLAGS = ("may_raise", "is_aggressor")
_SIZE_VALUES = (*POT_FRACTIONS, 2 * POT_FRACTIONS[-1])

_TALLIES = _CHECKS, _CALLS, _RAISES, _RAISED = range(4)
_TALLY_COUNT = len(_TALLIES)
_STREETS = len(BOARD_CARDS)
_RECENT_ACTIONS = 8
_CHIP_COLUMNS, _BOARD_COLUMNS = 4, 11
_RANK_COUNT, _SUIT_COUNT = len(RANKS), len(SUITS)


def present_state(decisions: Array) -> Array:
    """(rows, columns): the betting situation and the board."""
    pot, to_call = np.maximum(decisions["pot"], 1), decisions["to_call"]
    chips = [
        pot / decisions["min_bet"],
        to_call / decisions["min_bet"],
        to_call / (pot + to_call),
        np.minimum(decisions["all_in_total"] / pot, 1000),
    ]
    counts = [decisions[name] for name in (*_PLAIN_FIELDS, *_FLAGS)]
    betting = np.array([*counts, *chips], np.float32).T
    return np.ascontiguousarray(np.hstack([betting, _board_texture(decisions["board"])]))


def action_history(decisions: Array, rows: Array) -> Array:
    """(rows, columns): the actions before each of `decisions[rows]` in its hand.

    Tallies by street, for the player and for the others, and then the last few one by one.
    """
    tallies = np.zeros((len(rows), 2, _STREETS, _TALLY_COUNT), np.float32)
    recent = np.full((len(rows), 2, _RECENT_ACTIONS), -1, np.float32)
    _look_back(decisions, rows, tallies, recent)
    parts = tallies, tallies.sum(axis=2), recent
    return np.hstack([part.reshape(len(rows), math.prod(part.shape[1:])) for part in parts])


def public_history(decisions: Array, rows: Array) -> Array:
    """Both of the above, for `decisions[rows]`."""
    return np.hstack([present_state(decisions.take(rows)), action_history(decisions, rows)])


def with_logs(columns: Array) -> Array:
    """For a probe. Chips range over orders of magnitude, which trees do not mind."""
    return np.hstack([columns, np.arcsinh(columns)])


@kernel
def _board_texture(boards: Array) -> Array:
    """(rows, 11): the ranks from the highest down, and then of the turn and the river, or -1.

    Then the two largest counts of a rank, the largest of a suit, and the most ranks in a straight.
    """
    texture = np.full((len(boards), _BOARD_COLUMNS), -1, np.float32)
    of_rank, of_suit = np.empty(_RANK_COUNT, np.int64), np.empty(_SUIT_COUNT, np.int64)
    for row in range(len(boards)):
        columns = texture[row]
        of_rank.fill(0)
        of_suit.fill(0)
        for place in range(boards.shape[1]):
            card = boards[row, place]
            if card < DECK_SIZE:
                of_rank[card // _SUIT_COUNT] += 1
                of_suit[card % _SUIT_COUNT] += 1
                if place >= 3:
                    columns[place + 2] = card // _SUIT_COUNT
        listed = second = most = in_window = in_straight = 0
        for rank in range(_RANK_COUNT - 1, -2, -1):  # Rank -1 is the ace again, played low.
            count = of_rank[rank]
            in_window += min(count, 1)
            if rank + 5 < _RANK_COUNT:
                in_window -= min(of_rank[rank + 5], 1)
            in_straight = max(in_straight, in_window)
            if rank >= 0:
                columns[listed : listed + count] = rank
                listed += count
                second, most = max(second, min(most, count)), max(most, count)
        columns[7], columns[8], columns[9], columns[10] = second, most, of_suit.max(), in_straight
    return texture


@kernel
def _look_back(decisions: Array, rows: Array, tallies: Array, recent: Array) -> None:
    for row in range(len(rows)):
        now = decisions[rows[row]]
        for age in range(rows[row]):
            past = decisions[rows[row] - 1 - age]
            if past.hand != now.hand:
                break
            tally = tallies[row, int(past.seat != now.seat), past.street]
            if past.kind == CHECK_CALL:
                tally[_CALLS if past.to_call else _CHECKS] += 1
            elif past.kind == BET_RAISE:
                tally[_RAISES] += 1
                tally[_RAISED] += _SIZE_VALUES[past.size_bin]
            if age < _RECENT_ACTIONS:
                recent[row, 0, age] = past.kind + max(past.size_bin, 0)
                recent[row, 1, age] = past.seat


PRESENT_COLUMNS = len(_PLAIN_FIELDS) + len(_FLAGS) + _CHIP_COLUMNS + _BOARD_COLUMNS
"""How many of the columns of `public_history` are the present state."""
OPPONENTS_COLUMN = _PLAIN_FIELDS.index("opponents")
