"""How near some answers are to the posterior, and whether they move as it does."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pokerbeliefs.beliefs.ranges import class_probabilities, range_grid, strong_log_odds
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.probes.scores import covariance, scores

_BIN_EDGES = np.logspace(-5, -1, 9)
"""Of a holding's chance, for calibration. A random holding has about 0.001."""
_BINS = len(_BIN_EDGES) + 1
_TINY = np.float32(1e-30)


class Truth(NamedTuple):
    ranges: Array
    """(rows, 1326) the posterior."""
    possible: Array
    """(rows, 1326) the holdings that have no visible card."""
    held: Array
    """(rows,) the place in `HOLDINGS` of the cards really held."""


class Graded(NamedTuple):
    """All that the scores need of each answer, which is far less than the answer."""

    kl: Array
    possible_mass: Array
    held_log_probability: Array
    grid: Array
    """(rows, 169)."""
    mass_by_bin: Array
    """(rows, bins) the chance given to the holdings whose own chance falls in each bin."""
    holdings_by_bin: Array
    held_by_bin: Array

    def at(self, rows: Array) -> "Graded":
        return Graded(*(part[rows] for part in self))


def as_logs(ranges: Array) -> Array:
    return np.log(np.maximum(ranges, _TINY))


def grade(logs: Array, truth: Truth) -> Graded:
    """`logs` (rows, 1326) are an answer's own, and need not add up to one."""
    chances, rows = np.exp(logs), np.arange(len(logs))
    bins = np.searchsorted(_BIN_EDGES, chances)
    cells = (_BINS * rows[:, None] + bins).ravel()
    mass, holdings = (
        np.bincount(cells, weights, _BINS * len(rows)).reshape(-1, _BINS)
        for weights in (chances.ravel(), None)
    )
    return Graded(
        kl=kl_divergence(truth.ranges, logs),
        possible_mass=(chances * truth.possible).sum(axis=1),
        held_log_probability=logs[rows, truth.held],
        grid=range_grid(chances),
        mass_by_bin=mass,
        holdings_by_bin=holdings,
        held_by_bin=bins[rows, truth.held, None] == np.arange(_BINS),
    )


def range_scores(
    bootstrap: Bootstrap, ours: Graded, prior: Graded, observer: Graded
) -> dict[str, Array]:
    """Draws of each metric."""
    gap = bootstrap.means(prior.kl)
    renormalised_kl = ours.kl + as_logs(ours.possible_mass)
    miscalibration = np.abs(bootstrap.means(ours.mass_by_bin - ours.held_by_bin))
    return {
        "range_gap_closed": 1 - bootstrap.means(ours.kl) / gap,
        "range_gap_closed_renormalised": 1 - bootstrap.means(renormalised_kl) / gap,
        "impossible_mass": bootstrap.means(1 - ours.possible_mass),
        "r2_169": scores(bootstrap, observer.grid, ours.grid, None)["r2"],
        "nats_gained": bootstrap.means(ours.held_log_probability - prior.held_log_probability),
        "calibration_error": miscalibration.sum(axis=1) / 2,
    }


def reliability(graded: Graded) -> pd.DataFrame:
    """For each bin: the mean chance given to a holding, and how often one was really held."""
    holdings, held = graded.holdings_by_bin.sum(axis=0), graded.held_by_bin.sum(axis=0)
    table = pd.DataFrame({"predicted": graded.mass_by_bin.sum(axis=0), "observed": held})
    return table.div(holdings, axis=0).assign(held=held)[holdings > 0]


def answer_log_odds(logs: Array, possible: Array, levels: Array) -> Array:
    """Of a strong holding against a weak one, among those that are possible."""
    return strong_log_odds(class_probabilities(np.maximum(np.exp(logs), _TINY) * possible, levels))


def update_scores(bootstrap: Bootstrap, ours: Array, true: Array) -> dict[str, Array]:
    """Draws from log-odds (rows, 2), before an action and after it. Bayes's rule scores 1 on each.

    `slope` and `r2` set the move beside the log likelihood ratio. `earlier_slope` is the weight
    that the answer still gives to the earlier evidence, in a regression on that and the ratio.
    """
    move, ratio, earlier = ours[:, 1] - ours[:, 0], true[:, 1] - true[:, 0], true[:, 0]

    def less_ratio(values: Array) -> Array:
        """The covariance with the earlier evidence that the ratio does not account for."""
        shared = covariance(bootstrap, ratio, values) * covariance(bootstrap, ratio, earlier)
        return covariance(bootstrap, earlier, values) - shared / ratio_variance

    ratio_variance = covariance(bootstrap, ratio, ratio)
    return {
        "slope": covariance(bootstrap, ratio, move) / ratio_variance,
        "r2": scores(bootstrap, ratio, move, None)["r2"],
        "earlier_slope": less_ratio(ours[:, 1]) / less_ratio(earlier),
    }
