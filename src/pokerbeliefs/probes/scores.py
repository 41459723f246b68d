"""Scores of predictions, as bootstrap draws."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap


def scores(
    bootstrap: Bootstrap, labels: Array, predicted: Array, classes: int | None, plain: bool = False
) -> dict[str, Array]:
    """Draws of each metric that suits the labels. The first metric is the one to choose by.

    With `plain`, that is the share of rows whose class is right, however common each class is.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        if classes is None:
            return _regression(bootstrap, labels.astype(float, copy=False), predicted)
        of_class = labels[:, None] == np.arange(classes)
        hits = bootstrap.sums(of_class & (predicted == labels)[:, None])
        # The mean is over the classes that occur.
        balanced = {"balanced_accuracy": np.nanmean(hits / bootstrap.sums(of_class), axis=1)}
        return {"accuracy": bootstrap.means(predicted == labels)} | balanced if plain else balanced


def covariance(bootstrap: Bootstrap, first: Array, second: Array) -> Array:
    """Draws of the covariance, summed over outputs if there are several."""
    # Shifting by the first row makes that of a constant exactly zero.
    shifted = [np.subtract(v, v[0], dtype=float).reshape(len(v), -1) for v in (first, second)]
    means = [bootstrap.means(values) for values in shifted[: 1 if first is second else 2]]
    return bootstrap.means(np.vecdot(*shifted)) - np.vecdot(means[0], means[-1])


def _regression(bootstrap: Bootstrap, labels: Array, predicted: Array) -> dict[str, Array]:
    misses = (predicted - labels).reshape(len(labels), -1)
    error = bootstrap.means(np.vecdot(misses, misses))
    variance = covariance(bootstrap, labels, labels)
    if labels.ndim > 1:
        return {"r2": 1 - error / variance}
    spread = covariance(bootstrap, predicted, predicted)
    r = covariance(bootstrap, labels, predicted) / np.sqrt(variance * spread)
    return {"r2": 1 - error / variance, "r": np.where(spread > 0, r, 0.0)}
