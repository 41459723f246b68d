"""How well a single unit, at a threshold, detects a yes-or-no concept."""

from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap


class Detector(NamedTuple):
    """Says yes where one unit reaches a threshold."""

    unit: int
    threshold: float

    def __call__(self, units: Array) -> Array:
        return units[:, self.unit] >= self.threshold


def best_detectors(units: Array, concepts: list[Array]) -> list[Detector]:
    """For each concept (rows,), the one of units (rows, units) and the threshold of highest F1."""
    by_unit = np.ascontiguousarray(units.T)
    order = np.argsort(-by_unit, axis=1)
    falling = np.take_along_axis(by_unit, order, axis=1)
    # A threshold cannot part equal values.
    unit, place = np.nonzero(np.diff(falling, axis=1, append=-np.inf))
    detectors = []
    for concept in concepts:
        hits = concept[order].cumsum(axis=1, dtype=np.int32)[unit, place]
        best = np.argmax(hits / (place + 1 + concept.sum()))
        detectors.append(Detector(int(unit[best]), float(falling[unit[best], place[best]])))
    return detectors


def f1_draws(bootstrap: Bootstrap, concept: Array, said: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return 2 * bootstrap.sums(concept & said) / bootstrap.sums(concept.astype(int) + said)
