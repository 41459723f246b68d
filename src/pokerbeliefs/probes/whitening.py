"""Whitening, so that a direction is not missed merely for being small."""

import numpy as np
import torch
from torch import Tensor

from pokerbeliefs.probes.probes import Affine

_LEAST_VARIANCE = 1e-3
"""Directions with less variance than this, out of a mean of one, are amplified no further."""


def whitening(features: Tensor) -> Affine:
    """The map that decorrelates features (layers, rows, width), at a variance of up to one."""
    mean = features.mean(dim=1, keepdim=True)
    weight = whitening_weight(covariance_of(features - mean), mean)
    return Affine(weight, -mean @ weight)


def covariance_of(centred: Tensor) -> Tensor:
    """(layers, width, width) in float64."""
    if centred.device.type != "cpu":
        return (centred.mT @ centred).double() / centred.shape[1]
    # numpy, unlike torch, works out only half of a symmetric product.
    products = np.stack([layer.T @ layer for layer in centred.numpy()])
    return torch.as_tensor(products, dtype=torch.float64) / centred.shape[1]


def whitening_weight(covariance: Tensor, mean: Tensor) -> Tensor:
    """(layers, width, width), for features less their mean."""
    spread = covariance.diagonal(dim1=1, dim2=2).sqrt()[:, None]
    # A column that is constant but for rounding carries nothing.
    scale = torch.where(spread > 1e-5 * mean.abs(), 1 / spread, 0)
    variances, directions = torch.linalg.eigh(scale.mT * covariance * scale)
    return (scale.mT * directions / (variances[:, None].abs() + _LEAST_VARIANCE).sqrt()).float()
