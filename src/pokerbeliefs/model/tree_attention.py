"""Causal attention in one compiled pass, over rows of tokens or over a `PrefixTree`."""

import math

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import inlined_kernel, vector_kernel

_LANES = 16
"""Loops over keys are rounded up to whole vectors."""
_UNSEEN = np.float32(-1e30)
_LEAST_EXPONENT = np.float32(-80)
_LOG_2 = np.float32(math.log(2))
_TAYLOR_TERMS = tuple(np.float32(1 / math.factorial(power)) for power in range(6, -1, -1))


@vector_kernel
def tree_attention(
    query: Array,
    key: Array,
    value: Array,
    positions: Array,
    bias: Array,
    scale: np.float32,
    channels: tuple[int, ...],
) -> Array:
    """Of float32 arrays (tokens, heads, head width), in depth-first order.

    A token attends to itself, and to the latest token at each lower position. `bias` (tokens,
    positions) is added to the scores, unless it is empty. `channels` is as long as a head is
    wide, which lets the compiler unroll the loops over it.
    """
    tokens, heads, width = len(query), query.shape[1], len(channels)
    depth = (positions.max() // _LANES + 1) * _LANES
    keys = np.zeros((heads, width, depth), np.float32)
    values = np.zeros_like(keys)
    weights, attended = np.zeros((heads, depth), np.float32), np.empty_like(query)
    for token in range(tokens):
        own = positions[token]
        reach = (own // _LANES + 1) * _LANES
        for head in range(heads):
            for channel in range(width):
                keys[head, channel, np.uint64(own)] = key[token, head, channel]
                values[head, channel, np.uint64(own)] = value[token, head, channel]
        for head in range(heads):
            for place in range(reach):
                score = np.float32(0)
                for channel in range(width):
                    score += query[token, head, channel] * keys[head, channel, place]
                weights[head, place] = score * scale if place <= own else _UNSEEN
            for place in range(own + 1 if len(bias) else 0):
                weights[head, place] += bias[token, place]
        for head in range(heads):
            highest, total = _UNSEEN, np.float32(0)
            for place in range(reach):
                highest = max(highest, weights[head, place])
            for place in range(reach):
                weights[head, place] = _exp(weights[head, place] - highest)
                total += weights[head, place]
            for channel in range(width):
                summed = np.float32(0)
                for place in range(reach):
                    summed += weights[head, place] * values[head, channel, place]
                attended[token, head, channel] = summed / total
    return attended


@inlined_kernel
def _exp(x: np.float32) -> np.float32:
    """A loop over this is vectorised, and one over `math.exp` is not. For x of zero or less.

    It writes x as n log 2 + r, and multiplies 2 ** n by the Taylor series at r.
    """
    doublings = max(x, _LEAST_EXPONENT) * (np.float32(1) / _LOG_2)
    whole = np.rint(doublings)
    rest, series = (doublings - whole) * _LOG_2, np.float32(0)
    for term in _TAYLOR_TERMS:
        series = series * rest + term
    power = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    return series * power if x >= _LEAST_EXPONENT else np.float32(0)
