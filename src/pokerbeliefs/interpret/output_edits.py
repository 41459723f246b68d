"""Rivals of an edit that leave the stream alone, and adjust the model's output."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from pokerbeliefs.core.arrays import Array


class OutputEdit(NamedTuple):
    """A temperature, and a bias on each output that is linear in what the edit changes."""

    inverse_temperature: float
    bias: Array
    """(changes, outputs)."""

    def __call__(self, logs: Array, changes: Array) -> Array:
        """From log probabilities (cases, outputs) and changes (cases, changes) to new ones."""
        return log_softmax(self.inverse_temperature * logs + changes @ self.bias, axis=1)


def fit_output_edit(logs: Array, changes: Array, ideal: Array) -> OutputEdit:
    """The one with the least KL from `ideal`. With no `changes`, it is a temperature alone."""
    scales = np.where(changes.any(axis=0), np.square(changes).mean(axis=0) ** 0.5, 1)[:, None]

    def edit(parameters: Array) -> OutputEdit:
        return OutputEdit(parameters[0], parameters[1:].reshape(-1, logs.shape[1]) / scales)

    def cross_entropy(parameters: Array) -> float:
        return float(-(ideal * edit(parameters)(logs.astype(float), changes)).sum(axis=1).mean())

    return edit(minimize(cross_entropy, np.eye(1 + len(scales) * logs.shape[1])[0]).x)


def temperature_and_bias(change: Array) -> dict[str, Array]:
    """The `changes` of those two rivals, from the change (cases,) in a concept."""
    return {"temperature": np.zeros((len(change), 0)), "output_bias": change[:, None]}
