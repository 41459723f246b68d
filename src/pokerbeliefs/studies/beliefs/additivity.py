"""Does evidence move the decoded log-odds by its log likelihood ratio?

The log-odds are of a strong holding against a weak one. Two matched histories differ only in the
evidence, so by Bayes's rule their log-odds at the player's next turn differ by the log likelihood
ratio alone. Probes are fitted on ordinary turns, and never see a pair.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.beliefs.ranges import strong_log_odds
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.trees import TreeRegressor
from pokerbeliefs.hands.public_features import present_state, with_logs
from pokerbeliefs.poker.events import BET_RAISE
from pokerbeliefs.poker.situation import SIZES
from pokerbeliefs.poker.table import PREFLOP
from pokerbeliefs.probes.fitting import ProbeKind, Problem, fit_at_best_layer
from pokerbeliefs.probes.matched_histories import MatchedHistories
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.scores import covariance
from pokerbeliefs.probes.settings import FitSettings, LabelSettings

Layers = Sequence[Array]

_ONLY_RANGES = LabelSettings(seed=0, rollouts=1)


def measure_additivity(
    watched: Rows,
    pairs: MatchedHistories,
    streams: Mapping[str, tuple[Layers, Layers, Layers]],
    settings: FitSettings,
    device: torch.device | None = None,
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and each pair's true and decoded difference.

    `streams` has each model's layers at the watched rows, and at the pairs' first and second rows.
    """
    usable = ~watched.at_own_turn & (watched.decisions["street"] > PREFLOP)
    fit, validation = (
        np.flatnonzero(usable & (watched.splits == s)) for s in ("fit", "validation")
    )
    labels = np.zeros(len(watched))
    labels[usable] = log_odds(watched[usable])
    problem = Problem(labels, None, fit, validation)
    true, bootstrap = log_odds(pairs.second) - log_odds(pairs.first), pairs.first.bootstrap()
    rivals = {"history_features": _history_features, "placebo": _state_and_last_action}
    every = {**streams} | {
        name: tuple([columns(rows)] for rows in (watched, pairs.first, pairs.second))
        for name, columns in rivals.items()
    }

    readings: list[tuple[MetricRow, Array]] = []
    for features, (ordinary, *sides) in every.items():
        kind: ProbeKind = "mlp" if features == "placebo" else "linear"
        layer, probe = fit_at_best_layer(ordinary, problem, settings, device, kind)
        first, second = (probe.outputs([side[layer]], np.arange(len(true))) for side in sides)
        key = MetricRow(features=features, probe=kind, layer=layer if features in streams else None)
        readings.append((key, (problem.predictions(second) - problem.predictions(first))[0]))
    ceiling = TreeRegressor(*((watched[r].public_history(), labels[r]) for r in (fit, validation)))
    first, second = (ceiling.predict(s.public_history()) for s in (pairs.first, pairs.second))
    readings.append(({"features": "public_history", "probe": "trees"}, second - first))

    metrics, points, slopes = [], [], {}
    for key, decoded in readings:
        features = key["features"]
        slopes[features], r2 = _line(bootstrap, true, decoded)
        draws = {"slope": slopes[features], "r2": r2}
        draws |= {} if features == "trained" else {"slope_gain": slopes["trained"] - draws["slope"]}
        metrics += [
            key | bootstrap.estimate(d, variant="matched", metric=m) for m, d in draws.items()
        ]
        points.append(pd.DataFrame({"label": true, "predicted": decoded, "features": features}))
    return metrics, pd.concat(points)


def log_odds(rows: Rows) -> Array:
    """The observer's, that the player to act is strong and not weak."""
    return strong_log_odds(rows.posterior(_ONLY_RANGES).classes)


def _history_features(rows: Rows) -> Array:
    return with_logs(rows.public_history())


def _state_and_last_action(rows: Rows) -> Array:
    """All that a model would have if it forgot each of a player's actions at the next."""
    history = rows.history
    codes = pd.Series(history["kind"] + np.maximum(history["size_bin"], 0))
    last = codes.groupby([history["hand"], history["seat"]]).shift(1).to_numpy()[rows.index]
    one_hot = last[:, None] == np.arange(BET_RAISE + SIZES)
    return np.hstack([np.arcsinh(present_state(rows.decisions)), one_hot])


def _line(bootstrap: Bootstrap, true: Array, decoded: Array) -> tuple[Array, Array]:
    """The slope and R² of the least-squares line of the decoded difference on the true one."""
    shared = covariance(bootstrap, true, decoded)
    slope = shared / covariance(bootstrap, true, true)
    spread = covariance(bootstrap, decoded, decoded)
    # A probe that found nothing predicts a constant.
    r2 = np.divide(slope * shared, spread, out=np.zeros_like(spread), where=spread > 0)
    return slope, r2
