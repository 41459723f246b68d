"""Money as PHH writes it, and the whole chips that the engine counts."""

import math

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.events import UNLIMITED

MAX_CHIPS = 10**14
"""Ten such stacks still add up exactly in the floats that TOML holds."""
INEXACT = -1

_DECIMALS = (0, 2, 3, 4, 5, 6, 7, 8)  # Any fraction means cents at least.

_LEAST_NOISE, _RELATIVE_NOISE = 1e-10, 4e-16

INEXACT_REASON = (
    f"an amount is not a number, or needs over {_DECIMALS[-1]} decimal places "
    f"or {MAX_CHIPS:.0e} of the hand's smallest unit"
)


@kernel
def decimals_needed(fields: Array, bets: Array, offsets: Array) -> Array:
    """The decimal places (hands,) of a chip that makes all of a hand's amounts whole, or `INEXACT`.

    Hand `i` has the amounts `fields[i]` and `bets[offsets[i] : offsets[i + 1]]`.
    """
    needed = np.full(len(fields), INEXACT, np.int8)
    for hand in range(len(fields)):
        own_bets = bets[offsets[hand] : offsets[hand + 1]]
        for decimals in _DECIMALS:
            if _are_whole(fields[hand], 10**decimals) and _are_whole(own_bets, 10**decimals):
                needed[hand] = decimals
                break
    return needed


@kernel
def _are_whole(amounts: Array, chips_a_unit: int) -> bool:
    for amount in amounts:
        chips = np.rint(amount * chips_a_unit)
        is_whole = abs(chips / chips_a_unit - amount) <= (_noise(amount) if chips else 0)
        if not (is_whole and abs(chips) <= MAX_CHIPS):
            return False
    return True


@kernel
def _noise(amount: float) -> float:
    """What sums of floats leave on an amount, as in 0.1 + 0.2. It is far below any real unit."""
    return max(_LEAST_NOISE, _RELATIVE_NOISE * abs(amount))


def without_noise(money: Array) -> Array:
    with np.errstate(invalid="ignore", over="ignore"):
        rounded = money.round(_DECIMALS[-1])
        return np.where(abs(rounded - money) <= _LEAST_NOISE, rounded, money)


def to_chips(money: Array, decimals: Array) -> Array:
    """Where `decimals` is `INEXACT`, the chips are zero."""
    return np.rint(np.where(decimals == INEXACT, 0, money) * 10.0**decimals).astype(np.int64)


def to_number(chips: int, decimals: int) -> int | float:
    """Chips as a TOML number."""
    if chips > UNLIMITED // 2:
        return math.inf
    whole, cents = divmod(chips, 10**decimals)
    return chips / 10**decimals if cents else whole
