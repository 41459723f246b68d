"""Whitening, so that a direction is not missed merely for being small."""

import torch
from torch import Tensor

from pokerbeliefs.probes.probes import Affine

_LEAST_VARIANCE = 1e-3
"""Directions with less variance than this, out of a mean of one, are amplified no further."""


def whitening(features: Tensor) -> Affine:
    """The map that decorrelates features (layers, rows, width), at a variance of up to one."""
    mean = features.mean(dim=1, keepdim=True)
    centred = features - mean
    covariance = (centred.mT @ centred).double() / features.shape[1]
    spread = covariance.diagonal(dim1=1, dim2=2).sqrt()[:, None]
    # A column that is constant but for rounding carries nothing.
    scale = torch.where(spread > 1e-5 * mean.abs(), 1 / spread, 0)
    variances, directions = torch.linalg.eigh(scale.mT * covariance * scale)
    weight = (scale.mT * directions / (variances[:, None].abs() + _LEAST_VARIANCE).sqrt()).float()
    return Affine(weight, -mean @ weight)
