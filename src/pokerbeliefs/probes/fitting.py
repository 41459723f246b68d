"""Linear and MLP probes, fitted on several layers at once.

Features are whitened first, which matters most for the controls. Each layer keeps the weights that
did best on validation rows.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.devices import training_precision
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.trees import class_weights
from pokerbeliefs.probes.descent import (
    Schedule,
    best_along_descent,
    best_along_lbfgs,
    best_by_layer,
)
from pokerbeliefs.probes.probes import Affine, Probes
from pokerbeliefs.probes.scores import scores
from pokerbeliefs.probes.settings import FitSettings
from pokerbeliefs.probes.whitening import covariance_of, whitening_weight

ProbeKind = Literal["linear", "mlp"]

_FLOATS_AT_ONCE = 2**28
_PENALTIES = (1e-3, 0.03, 0.3, 3.0)
"""Of a linear probe of numbers, on whitened features."""
_WORST_VALIDATION_LOSS = 10.0
"""One row unlike any fitted, such as the end of a very long hand, must not decide when to stop."""


class Problem(NamedTuple):
    """What to predict, and from which rows to learn it."""

    labels: Array
    """(rows,) classes; or (rows,) or (rows, outputs) numbers."""
    classes: int | None
    fit: Array
    validation: Array
    plain: bool = False
    """Whether every row weighs alike, and not every class."""

    def predictions(self, outputs: Array) -> Array:
        """Labels (layers, rows, ...) from a probe's outputs (layers, rows, outputs).

        Numbers are held within half the labels' range of that range. Otherwise one wild
        extrapolation can sink an untrained model's r, and so flatter the trained one.
        """
        if self.classes is not None:
            return outputs.argmax(axis=-1)
        low, high = self.labels[self.fit].min(axis=0), self.labels[self.fit].max(axis=0)
        numbers = outputs.reshape(*outputs.shape[:2], *self.labels.shape[1:])
        return numbers.clip(low - (high - low) / 2, high + (high - low) / 2)

    def best_layer(self, predicted: Array) -> int:
        """Which of predictions (layers, validation rows, ...) scores highest."""
        labels, unsampled = self.labels[self.validation], Bootstrap(np.zeros(len(self.validation)))
        by_layer = [scores(unsampled, labels, each, self.classes, self.plain) for each in predicted]
        return int(np.argmax([next(iter(draws.values()))[0] for draws in by_layer]))


def fit_at_best_layer(
    layers: Sequence[Array],
    problem: Problem,
    settings: FitSettings,
    device: torch.device | None = None,
    kind: ProbeKind = "linear",
) -> tuple[int, Probes]:
    """The layer that a probe reads best on validation rows, and that probe alone."""
    probes = fit_probes(layers, problem, kind, settings, device)
    layer = problem.best_layer(problem.predictions(probes.outputs(layers, problem.validation)))
    return layer, probes.at(layer)


def fit_probes(
    layers: Sequence[Array],
    problem: Problem,
    kind: ProbeKind,
    settings: FitSettings,
    device: torch.device | None = None,
) -> Probes:
    """Fit on each of `layers` (rows, width). Only fit and validation rows are read."""
    floats_a_layer = (len(problem.fit) + len(problem.validation)) * layers[0].shape[1]
    together = max(_FLOATS_AT_ONCE // floats_a_layer, 1)
    groups = [
        _fit_together(layers[start : start + together], problem, kind, settings, device)
        for start in range(0, len(layers), together)
    ]
    by_depth = zip(*(group.maps for group in groups), strict=True)
    return Probes(
        [
            Affine(*(torch.cat(parts).cpu() for parts in zip(*maps, strict=True)))
            for maps in by_depth
        ]
    )


class _Rows(NamedTuple):
    features: Tensor
    labels: Tensor
    weights: Tensor

    def losses(self, parameters: list[Tensor], worst: float = math.inf) -> Tensor:
        """The mean loss (layers,): cross-entropy for classes, else squared error."""
        outputs = _as_probes(parameters)(self.features).float()
        if self.labels.is_floating_point():
            losses = (outputs - self.labels).square().mean(dim=2)
        else:
            labels = self.labels.expand(len(outputs), -1)
            losses = torch.nn.functional.cross_entropy(outputs.mT, labels, reduction="none")
        return (losses.clamp(max=worst) * self.weights).mean(dim=1)

    def capped_losses(self, parameters: list[Tensor]) -> Tensor:
        return self.losses(parameters, _WORST_VALIDATION_LOSS)


def _fit_together(
    layers: Sequence[Array],
    problem: Problem,
    kind: ProbeKind,
    settings: FitSettings,
    device: torch.device | None,
) -> Probes:
    def floats(values: Array) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32, device=device)

    def features(rows: Array) -> Tensor:
        gathered = np.empty((len(layers), len(rows), layers[0].shape[1]), np.float32)
        for place, layer in zip(gathered, layers, strict=True):
            place[:] = layer.take(rows, axis=0)
        return floats(gathered)

    numbers = floats(problem.labels.reshape(len(problem.labels), -1).copy())
    mean, spread = numbers[problem.fit].mean(dim=0), numbers[problem.fit].std(dim=0) + 1e-12
    centred = features(problem.fit)
    centred -= (centre := centred.mean(dim=1, keepdim=True))
    whiten = whitening_weight(covariance := covariance_of(centred), centre)

    def prepared(rows: Array, inputs: Tensor) -> _Rows:
        if problem.classes is None:
            return _Rows(inputs, (numbers[rows] - mean) / spread, mean.new_ones(len(rows)))
        weights = np.ones(len(rows)) if problem.plain else class_weights(problem.labels[rows])
        return _Rows(inputs, numbers[rows, 0].long(), floats(weights))

    fit = prepared(problem.fit, centred)
    validation = prepared(problem.validation, features(problem.validation) - centre)
    if kind == "linear" and problem.classes is None:
        parameters = _least_squares(fit, validation, covariance, whiten)
    else:
        fit, validation = (r._replace(features=r.features @ whiten) for r in (fit, validation))
        outputs = problem.classes or numbers.shape[1]
        parameters = (_network if kind == "mlp" else _logistic)(fit, validation, outputs, settings)
        parameters[0] = whiten @ parameters[0]
    maps = _as_probes(parameters).maps
    maps[0] = Affine(maps[0].weight, maps[0](-centre))
    if problem.classes is None:
        maps[-1] = Affine(maps[-1].weight * spread, maps[-1].bias * spread + mean)
    return Probes(maps)


def _least_squares(
    fit: _Rows, validation: _Rows, covariance: Tensor, whiten: Tensor
) -> list[Tensor]:
    """Ridge regression on whitened features, which needs no solve since they are uncorrelated."""
    products = fit.labels.T.expand(len(whiten), -1, -1) @ fit.features
    with_labels = (products @ whiten).mT / len(fit.labels)
    variances = (covariance @ whiten.double() * whiten).sum(dim=1)[..., None].float()
    bias = torch.zeros_like(with_labels[:, :1])
    candidates = ([whiten @ (with_labels / (variances + p)), bias] for p in _PENALTIES)
    return best_by_layer([0 * with_labels, bias], candidates, validation.capped_losses)


def _logistic(fit: _Rows, validation: _Rows, classes: int, settings: FitSettings) -> list[Tensor]:
    layers, _, width = fit.features.shape
    start = [fit.features.new_zeros(layers, inputs, classes) for inputs in (width, 1)]
    return best_along_lbfgs(start, fit.losses, validation.capped_losses, settings.linear.steps)


def _network(fit: _Rows, validation: _Rows, outputs: int, settings: FitSettings) -> list[Tensor]:
    precision = training_precision(fit.features.device)
    fit, validation = (r._replace(features=r.features.to(precision)) for r in (fit, validation))

    def losses(parameters: list[Tensor], picks: Tensor) -> Tensor:
        batch = _Rows(fit.features.index_select(1, picks), fit.labels[picks], fit.weights[picks])
        return batch.losses([parameter.to(precision) for parameter in parameters])

    def held_out(parameters: list[Tensor]) -> Tensor:
        return validation.capped_losses([parameter.to(precision) for parameter in parameters])

    layers, _, width = fit.features.shape
    generator = torch.Generator().manual_seed(settings.seed)
    weights = [
        0.3 * torch.randn(inputs, settings.hidden_width, generator=generator) / math.sqrt(inputs)
        for inputs in [width] + [settings.hidden_width] * (settings.hidden_layers - 1)
    ]
    weights.append(torch.zeros(settings.hidden_width, outputs))
    parts = [part for weight in weights for part in (weight, torch.zeros(weight.shape[1]))]
    start = [part.repeat(layers, 1, 1).to(fit.features.device) for part in parts]
    schedule = Schedule(**dict(settings.mlp), batch_size=settings.batch_size, seed=settings.seed)
    return best_along_descent(start, losses, held_out, len(fit.labels), schedule)


def _as_probes(parameters: list[Tensor]) -> Probes:
    return Probes([Affine(*pair) for pair in zip(parameters[::2], parameters[1::2], strict=True)])
