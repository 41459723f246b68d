"""Exponentials that a kernel's loop can compute many at a time, which `math.exp` rules out.

Both write x as n log 2 + r, and multiply 2 ** n by the Taylor series at r.
"""

import math

import numpy as np

from pokerbeliefs.core.kernel import inlined_kernel

_LOG_2 = math.log(2)
_TERMS = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_FEWER_TERMS = tuple(np.float32(term) for term in _TERMS[-7:])
_FLOAT32_LIMIT, _FLOAT64_LIMIT = np.float32(80), 700.0


@inlined_kernel
def exp_float32(x: np.float32) -> np.float32:
    """For x up to 80. Below -80 it is zero."""
    doublings = max(x, -_FLOAT32_LIMIT) * np.float32(1 / _LOG_2)
    whole = np.rint(doublings)
    rest, series = (doublings - whole) * np.float32(_LOG_2), np.float32(0)
    for term in _FEWER_TERMS:
        series = series * rest + term
    power = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    return series * power if x >= -_FLOAT32_LIMIT else np.float32(0)


@inlined_kernel
def exp_float64(x: float) -> float:
    """Beyond -700 and 700 it stays as it is there."""
    doublings = min(max(x, -_FLOAT64_LIMIT), _FLOAT64_LIMIT) * (1 / _LOG_2)
    whole = np.rint(doublings)
    rest, series = (doublings - whole) * _LOG_2, 0.0
    for term in _TERMS:
        series = series * rest + term
    return series * np.int64((np.int64(whole) + 1023) << 52).view(np.float64)
