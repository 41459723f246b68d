"""LEACE: removing from features all that is linear in a concept."""

import torch
from concept_erasure import LeaceEraser

from pokerbeliefs.core.arrays import Array


def fit_eraser(features: Array, concept: Array) -> LeaceEraser:
    """The least change to features (rows, width) that leaves them uncorrelated with `concept`."""
    standard = (concept - concept.mean()) / (concept.std() or 1)
    # The library's defaults trade some of the erasure for stability over many layers in a row.
    exact = {"constrain_cov_trace": False, "shrinkage": False, "svd_tol": 1e-6}
    return LeaceEraser.fit(torch.tensor(features).double(), torch.tensor(standard), **exact)


def erased(eraser: LeaceEraser, features: Array) -> Array:
    return eraser(torch.tensor(features).double()).float().numpy()
