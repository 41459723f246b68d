"""Does an action move the decoded log-odds by its log likelihood ratio?

The log-odds are of a strong holding against a weak one. A probe is fitted on them just before
and just after opponents' actions, and its change across each test action is set against the
observer's. A model that merely knew which action was taken would match much of that, so both
changes are also compared once trees on the action, its size and the public state are taken out.
What the trees misfit stays in both, so a placebo that has no history sets the slope to beat.
"""

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.beliefs.ranges import STRONG, WEAK
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import MetricRow
from pokerbeliefs.core.trees import TreeRegressor
from pokerbeliefs.hands.public_features import present_state
from pokerbeliefs.poker.events import BET_RAISE, FOLD
from pokerbeliefs.poker.situation import SIZES
from pokerbeliefs.probes.fitting import Problem, fit_at_best_layer, fit_probes
from pokerbeliefs.probes.probe_set import StoredStream
from pokerbeliefs.probes.probes import Probes
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.scores import covariance
from pokerbeliefs.probes.settings import FitSettings

_ACTION_CODES = BET_RAISE + SIZES


def measure_additivity(
    watched: Rows,
    stream: StoredStream,
    settings: FitSettings,
    device: torch.device | None = None,
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and the true and decoded change at each test action."""
    # A player who folds has no range worth tracking.
    rows = np.flatnonzero(~watched.at_own_turn & (watched.decisions["kind"] != FOLD))
    decisions, summaries = watched.decisions[rows], watched.observed[rows]
    classes = np.concatenate([summaries.classes, summaries.classes_after])
    log_odds = np.log(classes[:, STRONG] / classes[:, WEAK])
    fit, validation, test = (watched.splits[rows] == s for s in ("fit", "validation", "test"))
    problem = Problem(log_odds, None, *(np.flatnonzero(np.tile(m, 2)) for m in (fit, validation)))
    known = np.column_stack([present_state(decisions), decisions["kind"], decisions["size_bin"]])

    def raw_and_residual(values: Array) -> dict[str, Array]:
        change = values[len(rows) :] - values[: len(rows)]
        trees = TreeRegressor((known[fit], change[fit]), (known[validation], change[validation]))
        return {"raw": change[test], "residual": change[test] - trees.predict(known[test])}

    true, bootstrap = raw_and_residual(log_odds), Bootstrap(decisions["hand"][test])
    layers_by_model, _ = stream.at(np.concatenate([rows, rows + len(watched)]))
    # The placebo has the state before each action, and then the action too, but no history.
    action = np.eye(_ACTION_CODES)[decisions["kind"] + np.maximum(decisions["size_bin"], 0)]
    state = np.arcsinh(np.tile(present_state(decisions), (2, 1)))
    placebo = [np.hstack([state, np.vstack([0 * action, action])])]
    readings: dict[str, tuple[int | None, Probes, list[Array]]] = {}
    for features, layers in layers_by_model.items():
        best, probe = fit_at_best_layer(layers, problem, settings, device)
        readings[features] = best, probe, [layers[best]]
    readings["placebo"] = None, fit_probes(placebo, problem, "mlp", settings, device), placebo

    metrics, points, slopes = [], [], {}
    for features, (layer, probe, inputs) in readings.items():
        (decoded,) = problem.predictions(probe.outputs(inputs, np.arange(len(log_odds))))
        for variant, change in raw_and_residual(decoded).items():
            kind = "mlp" if features == "placebo" else "linear"
            key = MetricRow(variant=variant, features=features, probe=kind, layer=layer)
            slopes[features, variant], r2 = _line(bootstrap, true[variant], change)
            draws = {"slope": slopes[features, variant], "r2": r2}
            if features != "trained":
                draws["slope_gain"] = slopes["trained", variant] - slopes[features, variant]
            metrics += [key | bootstrap.estimate(each, metric=name) for name, each in draws.items()]
            pairs = {"label": true[variant], "predicted": change, "kind": decisions["kind"][test]}
            points.append(pd.DataFrame(pairs).assign(variant=variant, features=features))
    return metrics, pd.concat(points)


def _line(bootstrap: Bootstrap, true: Array, decoded: Array) -> tuple[Array, Array]:
    """The slope and R² of the least-squares line of the decoded change on the true one."""
    shared = covariance(bootstrap, true, decoded)
    slope = shared / covariance(bootstrap, true, true)
    spread = covariance(bootstrap, decoded, decoded)
    # A probe that found nothing predicts a constant.
    r2 = np.divide(slope * shared, spread, out=np.zeros_like(spread), where=spread > 0)
    return slope, r2
