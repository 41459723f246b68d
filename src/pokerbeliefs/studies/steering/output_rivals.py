"""Rivals that leave the stream alone, and adjust the model's output."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from pokerbeliefs.core.arrays import Array


class OutputEdit(NamedTuple):
    """A temperature, and a constant for each action that is multiplied by the concept's change."""

    inverse_temperature: float
    bias: Array

    def __call__(self, logs: Array, change: Array) -> Array:
        """From log probabilities (cases, actions) and changes (cases,) to new ones."""
        return log_softmax(self.inverse_temperature * logs + change[:, None] * self.bias, axis=1)


def fit_output_edit(logs: Array, change: Array, ideal: Array) -> OutputEdit:
    """The one with the least KL from `ideal`. With no `change`, it is a temperature alone."""
    scale = change.std() or 1.0

    def edit(parameters: Array) -> OutputEdit:
        return OutputEdit(parameters[0], parameters[1:] / scale)

    def cross_entropy(parameters: Array) -> float:
        return float(-(ideal * edit(parameters)(logs.astype(float), change)).sum(axis=1).mean())

    return edit(minimize(cross_entropy, np.eye(1 + logs.shape[1])[0]).x)
