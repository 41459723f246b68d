"""Answers about an opponent's cards, scored against the posterior with no probe in between."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import holding_numbers, possible_holdings
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.poker.table import STREETS
from pokerbeliefs.probes.one_pass import read_mlp
from pokerbeliefs.probes.rows import LEAST_ROWS, Rows
from pokerbeliefs.studies.answers.moments import (
    Moments,
    model_answers,
    opponents_actions,
    opponents_shows,
    true_ranges,
)
from pokerbeliefs.studies.answers.network import network_answers
from pokerbeliefs.studies.answers.scores import (
    Graded,
    Truth,
    answer_log_odds,
    as_logs,
    grade,
    range_scores,
    reliability,
    update_scores,
)

Answerer = Callable[[Moments], Array]
"""Gives log probabilities (rows, 1326)."""

_CHUNK_ROWS = 2000
_WITH_GAINS = ("range_gap_closed", "range_gap_closed_renormalised", "r2_169", "r2")


def load_answerers(model: CausalModel, weights: Path) -> dict[str, Answerer]:
    """The model, and its rival with these stored weights."""
    rival = partial(network_answers, read_mlp(weights))
    return {"trained": partial(model_answers, model), "answer_network": rival}


def study_answers(
    rows: Rows, answerers: Mapping[str, Answerer], is_asked: bool
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and the tables of calibration. One of `answerers` is `trained`.

    Every model is scored at showdowns. One that `is_asked` is also scored after each action.
    """
    observer = Observer(rows.hands, rows.population())
    shows = opponents_shows(rows)
    if len(shows) < LEAST_ROWS:
        raise InputError(f"answers.hands: only {len(shows)} opponents show their cards: add more")
    graded = _ask(shows, observer, answerers, after_action=False)[0]
    metrics = keyed(_range_rows(graded, shows.bootstrap()), variant="showdown")
    calibration = [_calibration(graded, "showdown")]

    if is_asked:
        actions = opponents_actions(rows)
        graded, log_odds = _ask(actions, observer, answerers, after_action=True)
        calibration.append(_calibration(graded, "all"))
        streets = np.array(STREETS)[actions.decisions["street"]]
        for variant in ("all", *STREETS):
            if len(chosen := np.flatnonzero((streets == variant) | (variant == "all"))):
                of_street = {name: each.at(chosen) for name, each in graded.items()}
                bootstrap = actions[chosen].bootstrap()
                metrics += keyed(_range_rows(of_street, bootstrap), variant=variant)
        bootstrap = actions.bootstrap()
        updates = {
            name: update_scores(bootstrap, odds, log_odds["observer"])
            for name, odds in log_odds.items()
        }
        metrics += keyed(_estimates(updates, bootstrap), analysis="answer_updates", variant="all")
    return keyed(metrics, analysis="answers"), pd.concat(calibration)


def _ask(
    rows: Rows, observer: Observer, answerers: Mapping[str, Answerer], after_action: bool
) -> tuple[dict[str, Graded], dict[str, Array]]:
    """Each one's graded answers; and if `after_action`, its log-odds (rows, 2) before and after."""
    graded, log_odds = defaultdict(list), defaultdict(list)
    for start in range(0, len(rows), _CHUNK_ROWS):
        some = rows[start : start + _CHUNK_ROWS]
        before, after, levels = true_ranges(some, observer)
        moments = Moments(some, after_action)
        held = holding_numbers(some.decisions["hole"])
        truth = Truth(after if after_action else before, possible_holdings(moments.seen), held)
        answers = _answers(moments, answerers, truth)
        for name, logs in answers.items():
            graded[name].append(grade(logs, truth))
        if after_action:
            earlier = _answers(Moments(some, False), answerers, truth._replace(ranges=before))
            for name in answers:
                both = [
                    answer_log_odds(at[name], truth.possible, levels) for at in (earlier, answers)
                ]
                log_odds[name].append(np.column_stack(both))
    return (
        {
            name: Graded(*map(np.concatenate, zip(*parts, strict=True)))
            for name, parts in graded.items()
        },
        {name: np.concatenate(parts) for name, parts in log_odds.items()},
    )


def _answers(moments: Moments, answerers: Mapping[str, Answerer], truth: Truth) -> dict[str, Array]:
    prior = truth.possible / truth.possible.sum(axis=1, keepdims=True, dtype=np.float32)
    known = {"never_updates": as_logs(prior), "observer": as_logs(truth.ranges)}
    return {name: answer(moments) for name, answer in answerers.items()} | known


def _range_rows(graded: dict[str, Graded], bootstrap: Bootstrap) -> Iterator[MetricRow]:
    ends = graded["never_updates"], graded["observer"]
    draws = {name: range_scores(bootstrap, each, *ends) for name, each in graded.items()}
    return _estimates(draws, bootstrap)


def _estimates(draws: dict[str, dict[str, Array]], bootstrap: Bootstrap) -> Iterator[MetricRow]:
    for features, by_metric in draws.items():
        for metric, own in by_metric.items():
            row = bootstrap.estimate(own, features=features, metric=metric)
            is_headline = (features, metric) == ("trained", "range_gap_closed")
            yield row | bootstrap.kept(own) if is_headline else row
            if metric in _WITH_GAINS and features not in ("trained", "observer"):
                gain = draws["trained"][metric] - own
                yield bootstrap.estimate(gain, features=features, metric=f"{metric}_gain")


def _calibration(graded: dict[str, Graded], variant: str) -> pd.DataFrame:
    tables = (reliability(each).assign(features=name) for name, each in graded.items())
    return pd.concat(tables).assign(variant=variant)
