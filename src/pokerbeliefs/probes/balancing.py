"""The paper's class balancing (its appendix H), under a limit on rows."""

import numpy as np

from pokerbeliefs.core.arrays import Array

LEFT_OUT = 101
LEAST_CAP = 10


def class_caps(counts: Array, percentiles: list[int], most_rows: int | None) -> Array:
    """The most rows a class may keep at each percentile of the classes' `counts`.

    If the largest set would pass `most_rows`, all caps shrink by one factor, so that rare classes
    are kept whole.
    """
    caps = np.percentile(counts[counts > 0], percentiles)
    if most_rows is not None:
        candidates = np.arange(min(int(caps.max()), most_rows + 1) + 1)
        sizes = np.minimum(counts, candidates[:, None]).sum(axis=1)
        if sizes[-1] > most_rows:
            caps = caps / caps.max() * candidates[sizes <= most_rows][-1]
    return np.maximum(caps, LEAST_CAP).astype(int)


def lowest_percentiles(
    labels: Array, percentiles: list[int], most_rows: int | None, counts: Array | None = None
) -> Array:
    """For rows in random order, the lowest percentile whose set holds each, or `LEFT_OUT`.

    The sets are nested, so one extraction serves them all. If the rows are only the first of each
    class, give the classes' whole `counts`.
    """
    if not len(labels):
        return np.zeros(0, int)
    ordered = sorted(percentiles)
    caps = class_caps(np.bincount(labels) if counts is None else counts, ordered, most_rows)
    return np.array([*ordered, LEFT_OUT])[
        np.searchsorted(caps, places_in_class(labels), side="right")
    ]


def places_in_class(labels: Array) -> Array:
    """(rows,) how many earlier rows have the same label."""
    places = np.empty(len(labels), int)
    for label, count in enumerate(np.bincount(labels)):
        places[labels == label] = np.arange(count)
    return places
