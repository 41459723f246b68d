"""Does the model predict opponents as a Bayesian would?"""

from collections.abc import Iterator

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import kl_divergence, log_probabilities
from pokerbeliefs.hands.baselines import street_groups
from pokerbeliefs.model.vocabulary import BETTING
from pokerbeliefs.probes.rows import Rows


def compare_behaviour(
    watched: Rows, next_token: Array, baselines: dict[str, Array]
) -> Iterator[MetricRow]:
    """Score all predictors on the same rows: opponents' actions in the test hands.

    `baselines` holds each rival's predictions for those hands.
    """
    scored = np.flatnonzero(~watched.at_own_turn & (watched.splits == "test"))
    rows = watched[scored]
    decisions, observer = rows.decisions, rows.observed.kinds
    predictions = {
        "trained": next_token[scored, BETTING],
        "observer": log_probabilities(observer),
        "never_updates": log_probabilities(rows.observed.kinds_from_prior),
    } | {name: logs[rows.places] for name, logs in baselines.items()}
    for variant, chosen in street_groups(decisions["street"]).items():
        bootstrap = rows[chosen].bootstrap()
        taken = np.flatnonzero(chosen), decisions["kind"][chosen]
        loss = {name: bootstrap.means(-logs[taken]) for name, logs in predictions.items()}
        gap = loss["never_updates"] - loss["observer"]
        statistics = {}
        for name, logs in predictions.items():
            statistics[name, "log_loss"] = loss[name]
            if name != "observer":
                statistics[name, "kl"] = bootstrap.means(kl_divergence(observer, logs)[chosen])
            if name not in ("observer", "never_updates"):
                statistics[name, "belief_gap_closed"] = (loss["never_updates"] - loss[name]) / gap
            if name in baselines:
                statistics[name, "belief_gap_gain"] = (loss[name] - loss["trained"]) / gap
        for (features, metric), draws in statistics.items():
            row = bootstrap.estimate(draws, variant=variant, features=features, metric=metric)
            is_headline = (features, metric) == ("trained", "belief_gap_closed")
            yield row | bootstrap.kept(draws) if is_headline else row
