"""The public state as the player to act meets it, and bet sizes relative to the pot."""

import numpy as np

from pokerbeliefs.core.arrays import Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.table import all_in_total, may_raise, min_raise_to, to_call

SITUATION_FIELDS = [
    ("pot", "i8"),
    ("to_call", "i8"),
    ("highest_bet", "i8"),
    ("min_bet", "i8"),
    ("min_raise_to", "i8"),
    ("all_in_total", "i8"),
    ("raises", "i4"),  # Bets and raises so far on this street.
    ("seat", "i1"),
    ("street", "i1"),
    ("opponents", "i1"),  # Still in the hand.
    ("behind", "i1"),  # Opponents who act later after the flop.
    ("yet_to_act", "i1"),  # Opponents who must still act on this street.
    ("may_raise", "?"),
    ("is_aggressor", "?"),  # This player made the last bet or raise.
]
"""Any record with these fields serves as a situation."""

POT_FRACTIONS = (0.3, 0.5, 0.75, 1.0, 1.5, 2.5)
"""The agents' menu of raises, as parts of the pot after a call, and the bins for all others."""
ALL_IN = len(POT_FRACTIONS)
SIZES = ALL_IN + 1

_BIN_EDGES = tuple(np.sqrt(np.multiply(POT_FRACTIONS[:-1], POT_FRACTIONS[1:])))


def new_situation() -> Record:
    return np.zeros(1, np.dtype(SITUATION_FIELDS, align=True))[0]


@kernel
def observe(table: Record, seat: int, situation: Record) -> None:
    """Fill in `situation` for the actor, or for a player who is about to show."""
    others = ~(1 << seat)
    situation.seat, situation.street = seat, table.street
    situation.pot, situation.min_bet = table.pot, table.min_bet
    situation.highest_bet, situation.raises = table.highest_bet, table.raises
    situation.all_in_total = all_in_total(table, seat)
    situation.opponents = count_bits(table.live & others)
    situation.behind = count_bits(table.live >> (seat + 1))
    situation.is_aggressor = table.aggressor == seat
    betting = seat == table.actor
    situation.yet_to_act = count_bits(table.to_act & others) if betting else 0
    situation.to_call = to_call(table) if betting else 0
    situation.may_raise = betting and may_raise(table)
    situation.min_raise_to = min_raise_to(table) if betting else 0


@kernel
def pot_fraction(situation: Record, total: int) -> float:
    """How large a raise to `total` is, as a part of the pot after a call."""
    return (total - situation.highest_bet) / max(situation.pot + situation.to_call, 1)


@kernel
def size_total(situation: Record, size: int) -> int:
    """The total for the street that a size on the menu stands for."""
    if size == ALL_IN:
        return situation.all_in_total
    return situation.highest_bet + round(POT_FRACTIONS[size] * (situation.pot + situation.to_call))


@kernel
def is_on_menu(situation: Record, size: int) -> bool:
    """Whether a player who may raise can do so by exactly this size."""
    total = size_total(situation, size)
    return size == ALL_IN or situation.min_raise_to <= total < situation.all_in_total


@kernel
def size_bin(situation: Record, total: int) -> int:
    """`ALL_IN`, or else the size on the menu that is nearest on a log scale."""
    if total == situation.all_in_total:
        return ALL_IN
    size = 0
    for edge in _BIN_EDGES:
        size += pot_fraction(situation, total) > edge
    return size


@kernel
def bin_is_legal(situation: Record, size: int) -> bool:
    """Whether some legal raise falls in this bin."""
    if not situation.may_raise or size == ALL_IN:
        return situation.may_raise
    smallest, largest = situation.min_raise_to, situation.all_in_total - 1
    return size_bin(situation, smallest) <= size <= size_bin(situation, largest)
