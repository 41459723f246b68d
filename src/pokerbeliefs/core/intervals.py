"""95% intervals by resampling hands, since rows from one hand are not independent."""

import hashlib
from functools import cached_property, lru_cache
from typing import Unpack

import numpy as np
from scipy import sparse

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow

RESAMPLES = 1000
_MOST_GROUPS = 4096


class Bootstrap:
    """One fixed set of resamples of some rows' hands.

    A statistic is an array of *draws*: its value on the rows as they are, then on each resample.
    Arithmetic on draws from one `Bootstrap` is therefore paired.
    """

    def __init__(self, hands: Array) -> None:
        # Many hands are pooled into groups, which are as independent and bound the memory.
        self._group = np.unique(hands, return_inverse=True)[1] % _MOST_GROUPS
        self._counts, rows = _resampled_counts(int(self._group.max()) + 1), np.arange(len(hands))
        self._membership = sparse.csr_array((np.ones(len(hands)), (self._group, rows)))

    def sums(self, values: Array) -> Array:
        """Draws (1 + resamples, ...) of the sum of values (rows, ...)."""
        by_group = self._membership @ values.reshape(len(values), -1).astype(np.float64, copy=False)
        return (self._counts @ by_group).reshape(-1, *values.shape[1:])

    def means(self, values: Array) -> Array:
        return (self.sums(values).T / self._rows).T

    @cached_property
    def _rows(self) -> Array:
        return self.sums(np.ones(len(self._group)))

    def estimate(self, draws: Array, /, **key: Unpack[MetricRow]) -> MetricRow:
        """A row of metrics with this key."""
        defined = draws[1:][np.isfinite(draws[1:])]
        low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
        return key | {"value": draws[0], "low": low, "high": high, "n": len(self._group)}

    def kept(self, draws: Array) -> MetricRow:
        """What a row needs if it is to be paired with another model's on the same hands."""
        return {"draws": draws, "sample": hashlib.sha256(self._group.data).hexdigest()[:16]}


@lru_cache(4)
def _resampled_counts(groups: int) -> Array:
    """(1 + resamples, groups): how often each group is drawn."""
    counts = np.random.default_rng(0).multinomial(groups, [1 / groups] * groups, RESAMPLES)
    return np.vstack([np.ones(groups), counts])
