"""The exact gradient of t-SNE, which for a few thousand points is faster than Barnes-Hut's."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import vector_kernel


def exact_gradient(points: Array, affinities: csr_matrix, **_options: Any) -> tuple[float, Array]:
    """An objective for openTSNE: a quarter of the KL's gradient. The KL itself is not needed."""
    x, y = np.array(points.T, np.float32, order="C")
    links = affinities.indptr, affinities.indices, affinities.data
    return math.nan, _attraction(x, y, *links) - _repulsion(x, y)


@vector_kernel
def _attraction(x: Array, y: Array, starts: Array, neighbours: Array, affinities: Array) -> Array:
    forces = np.empty((len(x), 2))
    for point in range(len(x)):
        along_x = along_y = 0.0
        for link in range(np.uint64(starts[point]), np.uint64(starts[point + 1])):
            other = np.uint32(neighbours[link])
            dx, dy = x[point] - x[other], y[point] - y[other]
            pull = affinities[link] / (1 + dx * dx + dy * dy)
            along_x, along_y = along_x + pull * dx, along_y + pull * dy
        forces[point, 0], forces[point, 1] = along_x, along_y
    return forces


@vector_kernel
def _repulsion(x: Array, y: Array) -> Array:
    forces, normaliser, one = np.empty((len(x), 2)), 0.0, np.float32(1)
    for point in range(len(x)):
        along_x = along_y = total = np.float32(0)
        for other in range(len(x)):
            dx, dy = x[point] - x[other], y[point] - y[other]
            similarity = one / (one + dx * dx + dy * dy)
            total, push = total + similarity, similarity * similarity
            along_x, along_y = along_x + push * dx, along_y + push * dy
        forces[point, 0], forces[point, 1] = along_x, along_y
        normaliser += np.float64(total) - 1  # Less the point's similarity to itself.
    return forces / normaliser
