"""Causal attention in one compiled pass, over rows of tokens or over a `PrefixTree`."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import vector_kernel
from pokerbeliefs.core.vector_math import exp_float32

_LANES = 16
"""Loops over keys are rounded up to whole vectors."""
_UNSEEN = np.float32(-1e30)


@vector_kernel
def tree_attention(
    query: Array,
    key: Array,
    value: Array,
    positions: Array,
    bias: Array,
    scale: float,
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
                weights[head, place] = exp_float32(weights[head, place] - highest)
                total += weights[head, place]
            for channel in range(width):
                summed = np.float32(0)
                for place in range(reach):
                    summed += weights[head, place] * values[head, channel, place]
                attended[token, head, channel] = summed / total
    return attended
