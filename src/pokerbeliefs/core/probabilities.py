"""Comparing distributions, which lie along the last axis."""

import numpy as np

from pokerbeliefs.core.arrays import Array

# A real player may do what a baseline never saw. It is not charged more than this for that.
_LEAST_PROBABILITY = 1e-6


def log_probabilities(probabilities: Array) -> Array:
    return np.log(np.maximum(probabilities, _LEAST_PROBABILITY))


def kl_divergence(probabilities: Array, predicted_logs: Array) -> Array:
    """In nats. A prediction that spends probability on other outcomes is charged for that.

    >>> round(float(kl_divergence(np.array([1.0, 0.0]), np.log([0.5, 0.25]))), 4)
    0.6931
    """
    true_logs = np.log(np.where(probabilities > 0, probabilities, 1))
    return (probabilities * (true_logs - predicted_logs)).sum(axis=-1)


def total_variation(first: Array, second: Array) -> Array:
    return np.abs(first - second).sum(axis=-1) / 2
