"""Does the model predict opponents as a Bayesian would?"""

from collections.abc import Iterator

import numpy as np

from pokerbeliefs.beliefs.watched import Watched
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.chances import kl_divergence, log_probabilities
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import Row
from pokerbeliefs.hands.action_trees import street_groups
from pokerbeliefs.model.vocabulary import BETTING


def compare_behaviour(
    watched: Watched, next_token: Array, baselines: dict[str, Array]
) -> Iterator[Row]:
    """Score all predictors on the same rows: opponents' actions in the test hands.

    `baselines` holds the predictions of `present_state` and `action_counts` for those hands.
    """
    rows = np.flatnonzero(watched.by_opponent & (watched.splits == "test"))
    decisions, observer = watched.decisions[rows], watched.summaries.kinds[rows]
    predictions = {
        "trained": next_token[rows, BETTING],
        "observer": log_probabilities(observer),
        "never_updates": log_probabilities(watched.summaries.kinds_from_prior[rows]),
    } | {name: logs[watched.places[rows]] for name, logs in baselines.items()}
    for variant, chosen in street_groups(decisions["street"]).items():
        bootstrap = Bootstrap(decisions["hand"][chosen])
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
            names = {"variant": variant, "features": features, "metric": metric}
            yield names | bootstrap.estimate(draws)
