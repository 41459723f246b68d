"""Linear dictionaries: the cheap rivals of a sparse autoencoder."""

import warnings

import numpy as np
from sklearn.decomposition import PCA, FastICA
from sklearn.exceptions import ConvergenceWarning

from pokerbeliefs.core.arrays import Array

_LEAST_VARIANCE = 1e-7
"""Of the first component's. Below it there is only rounding, which whitening would blow up."""
_ICA_ROWS = 20_000


def principal_and_independent(features: Array, most: int, seed: int) -> dict[str, Array]:
    """Directions (components, width) by `pca` and by `ica`, from features (rows, width)."""
    pca = PCA(min(most, *features.shape), random_state=seed).fit(features)
    kept = pca.explained_variance_ > _LEAST_VARIANCE * pca.explained_variance_[0]
    whitening = pca.components_[kept] / np.sqrt(pca.explained_variance_[kept, None])
    some = features[np.random.default_rng(seed).permutation(len(features))[:_ICA_ROWS]]
    # Gaussian directions never settle, but the others, which are the useful ones, do.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        ica = FastICA(whiten=False, random_state=seed).fit((some - pca.mean_) @ whitening.T)
    return {"pca": pca.components_[kept], "ica": ica.components_ @ whitening}


def signed_units(directions: Array, features: Array) -> Array:
    """(rows, 2 * directions). A direction's sign means nothing, so each is read both ways."""
    along = (features @ directions.T).astype(np.float32)
    return np.hstack([along, -along])
