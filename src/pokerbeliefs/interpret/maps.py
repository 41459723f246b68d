"""Activations flattened to two dimensions."""

import warnings

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.interpret.settings import MapMethod
from pokerbeliefs.interpret.tsne_gradient import exact_gradient

_MOST_DIMENSIONS = 64
"""Wider activations keep this many principal components before neighbours are searched."""
MOST_FOR_EXACT_METHODS = 10_000
_UMAP_NEIGHBOURS = 15


def flatten(points: Array, method: MapMethod, seed: int, threads: int = 1) -> Array:
    """Coordinates (rows, 2) of points (rows, width)."""
    if method == "pca":
        return PCA(2, random_state=seed).fit_transform(points)
    if points.shape[1] > _MOST_DIMENSIONS:
        points = PCA(_MOST_DIMENSIONS, random_state=seed).fit_transform(points)
    is_small = len(points) <= MOST_FOR_EXACT_METHODS
    # Imported here because each takes seconds, and a job needs only one.
    if method == "tsne":
        from openTSNE import TSNE

        gradient = exact_gradient if is_small else "fft"
        search = "exact" if is_small else "auto"
        tsne = TSNE(
            negative_gradient_method=gradient, neighbors=search, n_jobs=threads, random_state=seed
        )
        return np.asarray(tsne.fit(np.array(points)), np.float32)
    from umap import UMAP

    known = None, None
    if is_small:  # UMAP's own search would spend its time on every distance, or on compiling.
        search = NearestNeighbors(n_neighbors=min(_UMAP_NEIGHBOURS, len(points) - 1)).fit(points)
        known = search.kneighbors(points)[::-1]
    umap = UMAP(
        _UMAP_NEIGHBOURS,
        random_state=seed,
        n_jobs=1,
        precomputed_knn=known,
        compatibility_layout=True,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn.*transform will be unavailable")
        return umap.fit_transform(np.array(points))
