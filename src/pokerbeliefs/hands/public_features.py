"""What anyone at the table can see at a decision, as columns for boosted trees."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.hands.replay import DECISION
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
    return np.column_stack([*counts, *chips, _board_texture(decisions["board"])]).astype(np.float32)


def action_history(decisions: Array, rows: Array) -> Array:
    """(rows, columns): the actions before each of `decisions[rows]` in its hand.

    Tallies by street, for the player and for the others, and then the last few one by one.
    """
    tallies = np.zeros((len(rows), 2, _STREETS, _TALLY_COUNT), np.float32)
    recent = np.full((len(rows), 2, _RECENT_ACTIONS), -1, np.float32)
    _look_back(decisions, rows, tallies, recent)
    parts = tallies, tallies.sum(axis=2), recent
    return np.hstack([part.reshape(len(rows), np.prod(part.shape[1:])) for part in parts])


def public_history(decisions: Array, rows: Array) -> Array:
    """Both of the above, for `decisions[rows]`."""
    return np.hstack([present_state(decisions[rows]), action_history(decisions, rows)])


def with_logs(columns: Array) -> Array:
    """For a probe. Chips range over orders of magnitude, which trees do not mind."""
    return np.hstack([columns, np.arcsinh(columns)])


def _board_texture(boards: Array) -> Array:
    dealt = boards < DECK_SIZE
    ranks = np.where(dealt, boards.astype(int) // len(SUITS), -1)
    suits = np.where(dealt, boards.astype(int) % len(SUITS), -1)
    of_rank = (ranks[:, :, None] == np.arange(len(RANKS))).sum(axis=1, dtype=np.int8)
    of_suit = (suits[:, :, None] == np.arange(len(SUITS))).sum(axis=1, dtype=np.int8)
    with_low_ace = np.hstack([of_rank[:, -1:], of_rank]) > 0
    in_straight = np.lib.stride_tricks.sliding_window_view(with_low_ace, 5, axis=1).sum(axis=2)
    return np.column_stack(
        [
            -np.sort(-ranks, axis=1),
            ranks[:, 3:],
            np.sort(of_rank, axis=1)[:, -2:],
            of_suit.max(axis=1),
            in_straight.max(axis=1),
        ]
    )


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


PRESENT_COLUMNS = present_state(np.zeros(0, DECISION)).shape[1]
"""How many of the columns of `public_history` are the present state."""
OPPONENTS_COLUMN = _PLAIN_FIELDS.index("opponents")
