"""Array types, and ragged arrays held as flat values beside offsets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Record = Any
"""One element of a structured array. Kernels take it by reference and may change it."""


def offsets_of(lengths: Array) -> Array:
    """Where each run starts in the flat array, and then the total.

    >>> offsets_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2, 5]
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: Array, lengths: Array) -> Array:
    """The flat indices of runs, one run after another.

    >>> spans(np.array([10, 0]), np.array([2, 3])).tolist()
    [10, 11, 0, 1, 2]
    """
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
