"""Conditional probing (Hewitt et al., 2021): what does a stream add to a baseline?

One MLP is fitted on the baseline alone, and again with a stream beside it. A stream could help
merely by making the baseline easier to learn from. So a placebo stream, computed from the baseline
alone, is tried too, and so is another learner.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.trees import TreeRegressor
from pokerbeliefs.probes.fitting import Problem, fit_at_best_layer, fit_probes
from pokerbeliefs.probes.rows import LEAST_ROWS, Rows
from pokerbeliefs.probes.scores import covariance
from pokerbeliefs.probes.settings import SPLITS, FitSettings


def probe_conditionally(
    rows: Rows,
    labels: Array,
    baseline: Array,
    streams: Mapping[str, Array],
    settings: FitSettings,
    device: torch.device | None = None,
) -> Iterator[MetricRow]:
    """`error_cut` is the share of the baseline's squared error that each addition removes.

    Each of `streams` (layers, rows, width) adds the layer that most helps a linear probe.
    """
    fit, validation, test = map(rows.of, SPLITS)
    if min(map(len, (fit, validation, test))) < LEAST_ROWS:
        raise InputError("too few rows for a conditional probe: raise beliefs.hands")
    problem, added, layers = Problem(labels, None, fit, validation), {}, {}
    for name, stream in streams.items():
        joined = [np.hstack([baseline, layer]) for layer in stream]
        layers[name], _ = fit_at_best_layer(joined, problem, settings, device)
        added[name] = stream[layers[name]]
    added["placebo_stream"] = _random_features(
        baseline, fit, added["trained"].shape[1], settings.seed
    )
    added["next_move"] = np.zeros_like(added["trained"])

    inputs = [np.hstack([baseline, columns]) for columns in added.values()]
    outputs = fit_probes(inputs, problem, "mlp", settings, device).outputs(inputs, test)
    predicted = dict(zip(added, problem.predictions(outputs), strict=True))
    trees = TreeRegressor(*((baseline[part], labels[part]) for part in (fit, validation)))
    predicted["next_move_trees"] = trees.predict(baseline[test])

    bootstrap = rows[test].bootstrap()
    errors = {name: bootstrap.means((each - labels[test]) ** 2) for name, each in predicted.items()}
    for name, error in errors.items():
        draws = {
            "r2": 1 - error / covariance(bootstrap, labels[test], labels[test]),
            "error_cut": 1 - error / errors["next_move"],
        }
        if name != "trained":
            draws["error_cut_gain"] = (error - errors["trained"]) / errors["next_move"]
        for metric, each in draws.items():
            yield bootstrap.estimate(each, features=name, layer=layers.get(name), metric=metric)


def _random_features(baseline: Array, fit: Array, width: int, seed: int) -> Array:
    standard = (baseline - baseline[fit].mean(axis=0)) / (baseline[fit].std(axis=0) + 1e-3)
    weights = np.random.default_rng(seed).standard_normal((baseline.shape[1], width), np.float32)
    return np.tanh(standard @ weights / baseline.shape[1] ** 0.5)
