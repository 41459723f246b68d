"""LEACE: removing from features all that is linear in a concept."""

import numpy as np
import torch
from concept_erasure import LeaceEraser
from scipy.special import softmax

from pokerbeliefs.core.arrays import Array

_LEAST_VARIANCE = 1e-6
_MOST_LEAN = 50.0


def fit_eraser(features: Array, concept: Array) -> LeaceEraser:
    """The least change to features (rows, width) that leaves them uncorrelated with `concept`."""
    standard = (concept - concept.mean()) / (concept.std() or 1)
    # The library's defaults trade some of the erasure for stability over many layers in a row.
    exact = {"constrain_cov_trace": False, "shrinkage": False, "svd_tol": 1e-6}
    return LeaceEraser.fit(torch.tensor(features).double(), torch.tensor(standard), **exact)


def erased(eraser: LeaceEraser, features: Array) -> Array:
    return eraser(torch.tensor(features).double()).float().numpy()


def random_concepts(
    features: Array, concept: Array, count: int, generator: np.random.Generator
) -> Array:
    """(count, rows) random linear features that are uncorrelated with a concept.

    Erasing one removes as much variance as erasing the concept does, or as near as any can. To that
    end a random mix of the principal components is leant toward the large ones or the small ones.
    """
    rest = erased(fit_eraser(features, concept), features).astype(float)
    variance, centred = np.square(rest - features).sum(axis=1).mean(), rest - rest.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    is_real = variances > _LEAST_VARIANCE * variances.max()
    variances, white = variances[is_real], centred @ axes[:, is_real] / np.sqrt(variances[is_real])
    draws = generator.standard_normal((count, len(variances)))
    low, high = np.full((2, count, 1), [[[-_MOST_LEAN]], [[_MOST_LEAN]]])
    for _ in range(40):
        lean = (low + high) / 2
        mix = np.sign(draws) * np.sqrt(softmax(np.log(draws**2) + lean * np.log(variances), axis=1))
        is_too_much = (mix**2 @ variances > variance)[:, None]
        low, high = np.where(is_too_much, low, lean), np.where(is_too_much, lean, high)
    return mix @ white.T
