"""95% intervals by resampling hands, since rows from one hand are not independent."""

import hashlib
from typing import Unpack

import numpy as np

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
        groups = self._group.max() + 1
        counts = np.random.default_rng(0).multinomial(groups, [1 / groups] * groups, RESAMPLES)
        self._counts = np.vstack([np.ones(groups), counts])

    def sums(self, values: Array) -> Array:
        """Draws (1 + resamples, ...) of the sum of values (rows, ...)."""
        by_group = np.zeros((self._counts.shape[1], *values.shape[1:]))
        np.add.at(by_group, self._group, values.astype(np.float64))
        return np.tensordot(self._counts, by_group, axes=1)

    def means(self, values: Array) -> Array:
        return (self.sums(values).T / self.sums(np.ones(len(values)))).T

    def estimate(self, draws: Array, /, **key: Unpack[MetricRow]) -> MetricRow:
        """A row of metrics with this key."""
        defined = draws[1:][np.isfinite(draws[1:])]
        low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
        return key | {"value": draws[0], "low": low, "high": high, "n": len(self._group)}

    def kept(self, draws: Array) -> MetricRow:
        """What a row needs if it is to be paired with another model's on the same hands."""
        return {"draws": draws, "sample": hashlib.sha256(self._group.data).hexdigest()[:16]}
