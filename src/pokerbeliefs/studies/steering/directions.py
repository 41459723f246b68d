"""Directions in which to push the stream, and their controls."""

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.stream import CausalModel, betting_readers
from pokerbeliefs.probes.cases import Cases
from pokerbeliefs.probes.fitting import Problem, fit_probes
from pokerbeliefs.probes.settings import FitSettings


def concept_directions(
    model: CausalModel, layers: Array, cases: Cases, fitting: FitSettings
) -> dict[str, Array]:
    """Vectors (layers, width) by name. `layers` holds the fit and validation cases, in order.

    `trained` is how the stream moves with the part of the concept that public facts do not tell.
    It and `probe_weights` are scaled to raise the linear probe's reading by one. `projected` is
    `trained` without its part along the action logits.
    """
    fit, validation = cases.rows.of("fit"), cases.rows.of("validation")
    problem = Problem(cases.concept[: layers.shape[1]], None, fit, validation)
    weights = fit_probes(list(layers), problem, "linear", fitting).maps[0].weight[..., 0].numpy()
    # Trees leave a little of each public fact behind, and the stream holds those strongly.
    public = np.column_stack([cases.public[fit], np.ones(len(fit))])
    private = (cases.concept - cases.public_part)[fit]
    private -= public @ np.linalg.lstsq(public, private)[0]
    covariance = private @ layers[:, fit]

    def scaled(vectors: Array) -> Array:
        reading = (vectors * weights).sum(axis=1, keepdims=True)
        return np.divide(vectors, reading, out=np.zeros_like(vectors), where=reading != 0)

    trained = scaled(covariance.astype(np.float32))
    basis = action_basis(model)
    projected = trained - trained @ basis @ basis.T
    return {"trained": trained, "projected": projected, "probe_weights": scaled(weights)}


def action_basis(model: CausalModel) -> Array:
    """(width, 3) orthonormal: what the betting tokens' logits read, through the final norm."""
    return torch.linalg.qr(betting_readers(model).T).Q.cpu().numpy()


def as_long_as(ours: Array, vectors: Array) -> Array:
    """`vectors` (layers, width), each scaled to the length of that layer's in `ours`."""
    wanted, lengths = (np.linalg.norm(v, axis=1, keepdims=True) for v in (ours, vectors))
    return vectors * np.divide(wanted, lengths, out=np.zeros_like(wanted), where=lengths > 0)


def random_directions(count: int, width: int, generator: np.random.Generator) -> Array:
    """(count, width) unit vectors."""
    vectors = generator.standard_normal((count, width), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
