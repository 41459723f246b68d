"""Boosted trees, the strongest simple learner for a table of facts."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from pokerbeliefs.core.arrays import Array

_OPTIONS = {
    "max_iter": 300,
    "min_samples_leaf": 50,
    "l2_regularization": 1.0,
    "early_stopping": True,
    "n_iter_no_change": 5,
    "random_state": 0,
}

_MOST_COMPONENTS = 8
_ROWS_AT_ONCE = 1500

Labelled = tuple[Array, Array]
"""Features (rows, columns) and labels."""


class TreeClassifier:
    """Grows until the loss on `validation` stops falling. `balanced` weighs classes alike."""

    def __init__(
        self, fit: Labelled, validation: Labelled, classes: int, balanced: bool = False
    ) -> None:
        self._classes = classes
        known = np.isin(validation[1], fit[1])
        features, labels = validation[0][known], validation[1][known]
        self._trees = HistGradientBoostingClassifier(**_OPTIONS).fit(
            *fit,
            sample_weight=class_weights(fit[1]) if balanced else None,
            X_val=features,
            y_val=labels,
            sample_weight_val=class_weights(labels) if balanced else None,
        )

    def probabilities(self, features: Array) -> Array:
        """(rows, classes), with zero for a class that fitting never met."""
        probabilities = np.zeros((len(features), self._classes))
        probabilities[:, self._trees.classes_] = _in_chunks(self._trees.predict_proba, features)
        return probabilities

    def predict(self, features: Array) -> Array:
        return _in_chunks(self._trees.predict, features)


class TreeRegressor:
    """Labels (rows,) or (rows, outputs). Of many outputs, the leading components are fitted."""

    def __init__(self, fit: Labelled, validation: Labelled) -> None:
        self._shape = fit[1].shape[1:]
        labels, held_out = (part[1].reshape(len(part[1]), -1) for part in (fit, validation))
        self._mean = labels.mean(axis=0)
        covariance = (labels - self._mean).T @ (labels - self._mean)
        self._components = np.linalg.eigh(covariance)[1].T[-_MOST_COMPONENTS:]
        self._trees = [
            HistGradientBoostingRegressor(**_OPTIONS).fit(
                fit[0],
                (labels - self._mean) @ component,
                X_val=validation[0],
                y_val=(held_out - self._mean) @ component,
            )
            for component in self._components
        ]

    def predict(self, features: Array) -> Array:
        parts = np.column_stack([_in_chunks(trees.predict, features) for trees in self._trees])
        return (self._mean + parts @ self._components).reshape(-1, *self._shape)


def _in_chunks(predict: Callable[[Array], Array], features: Array) -> Array:
    """Every tree reads all the rows, which is four times faster if they stay in the CPU's cache."""
    chunks = np.array_split(features, len(features) // _ROWS_AT_ONCE + 1)
    return np.concatenate([predict(chunk) for chunk in chunks])


def class_weights(labels: Array) -> Array:
    """Weights (rows,) that average one and give each class the same total."""
    weights = 1 / np.bincount(labels)[labels]
    return weights / weights.mean()
