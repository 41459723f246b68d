"""Activations flattened to two dimensions."""

import numpy as np
from sklearn.decomposition import PCA

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.interpret.settings import MapMethod

_MOST_DIMENSIONS = 64
"""Wider activations keep this many principal components before neighbours are searched."""
_MOST_FOR_BARNES_HUT = 10_000


def flatten(points: Array, method: MapMethod, seed: int, threads: int = 1) -> Array:
    """Coordinates (rows, 2) of points (rows, width)."""
    if method == "pca":
        return PCA(2, random_state=seed).fit_transform(points)
    if points.shape[1] > _MOST_DIMENSIONS:
        points = PCA(_MOST_DIMENSIONS, random_state=seed).fit_transform(points)
    # Imported here because each takes seconds, and a job needs only one.
    if method == "tsne":
        from openTSNE import TSNE

        gradient = "bh" if len(points) <= _MOST_FOR_BARNES_HUT else "fft"
        tsne = TSNE(negative_gradient_method=gradient, n_jobs=threads, random_state=seed)
        return np.asarray(tsne.fit(np.array(points)), np.float32)
    from umap import UMAP

    return UMAP(random_state=seed, n_jobs=1).fit_transform(np.array(points))
