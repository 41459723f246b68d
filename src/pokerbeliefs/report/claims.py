"""The report's claims, each with a verdict that follows from its paired gains over its rivals."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.selection import at_top_percentile, with_rivals

SHOWN, NO_DIFFERENCE, RIVAL_IS_BETTER, UNDECIDED = (
    "shown",
    "no difference",
    "rival is better",
    "undecided",
)

STANDARD_ERRORS = 1.96


class Score(NamedTuple):
    value: float
    low: float
    high: float

    @staticmethod
    def over_seeds(rows: pd.DataFrame) -> "Score":
        """The mean. Its interval covers the test hands, which all seeds share, and the seeds."""
        mean = rows["value"].mean()
        between = STANDARD_ERRORS * np.nan_to_num(rows["value"].astype(float).sem())
        below, above = (np.hypot(abs(rows[end].mean() - mean), between) for end in ("low", "high"))
        return Score(mean, mean - below, mean + above)


class Rival(NamedTuple):
    label: str
    score: Score
    gain: Score
    """Ours less this one's, on the same hands."""

    def verdict(self, least_effect: float) -> str:
        gain = self.gain
        if gain.low > 0 and gain.value >= least_effect:
            return SHOWN
        if gain.high < 0 and gain.low <= -least_effect:
            return RIVAL_IS_BETTER
        return NO_DIFFERENCE if -least_effect < gain.low and gain.high < least_effect else UNDECIDED


@dataclass(frozen=True)
class Claim:
    about: dict[str, Any]
    """Its entry in its study's `claims.yaml`."""
    ours: Score
    rivals: list[Rival]
    """The strongest first."""
    verdicts_by_seed: list[str]
    """What each seed would give alone."""
    key: dict[str, str]
    """Of our rows in metrics.csv. Where the seeds chose differently, it has each one's value."""

    @property
    def seeds(self) -> int:
        return len(self.verdicts_by_seed)

    @property
    def verdict(self) -> str:
        """That of the mean over seeds. Where it is undecided, one that all seeds give stands."""
        of_mean = _worst_verdict(self.rivals, self.about["least_effect"])
        is_unanimous = len(set(self.verdicts_by_seed)) == 1
        return self.verdicts_by_seed[0] if of_mean == UNDECIDED and is_unanimous else of_mean


def judge_claims(metrics: pd.DataFrame, model: str, ran: Collection[str]) -> Iterator[Claim]:
    """Every claim that `needs` something that ran. Rows or controls that it lacks are an error."""
    metrics = select(metrics, model=model, dataset="simulated")
    for about in (about for about in catalogue().claims if about["needs"] in ran):
        more = (names for study, names in about.get("more_controls", {}).items() if study in ran)
        controls = list(chain(about.get("controls", ()), *more))
        ours, rivals = _scores(about, controls, metrics)
        by_seed = [
            _worst_verdict(_scores(about, controls, own)[1], about["least_effect"])
            for _, own in metrics.groupby("seed")
        ]
        our_rows = _claim_rows(about, metrics, about.get("ours", "trained"))
        yield Claim(about, ours, rivals, by_seed, _key_of(our_rows))


def claim_score(about: dict[str, Any], metrics: pd.DataFrame, features: str, **key: str) -> Score:
    """From one model's rows under a claim's `where`, but for `key`."""
    return Score.over_seeds(_claim_rows(about, metrics, features, **key))


def _claim_rows(
    about: dict[str, Any], metrics: pd.DataFrame, features: str, **key: str
) -> pd.DataFrame:
    seeds, where = sorted(set(metrics["seed"].dropna())), about["where"] | key
    rows = at_top_percentile(select(metrics, **where, features=features))
    rows = with_rivals(rows, about["probe"]) if "probe" in about else rows
    rows = rows.dropna(subset=["value", "low", "high"])
    if rows.empty or sorted(rows["seed"]) != seeds:
        raise InputError(
            f"the claim {about['text']!r} needs one score of {features!r} for each of"
            f" {len(seeds)} seeds, and metrics.csv has {len(rows)} where {where}"
        )
    return rows


def _key_of(rows: pd.DataFrame) -> dict[str, str]:
    columns = takewhile(lambda column: column != "value", MetricRow.__annotations__)
    cells = {column: rows.sort_values("seed")[column].dropna().unique() for column in columns}
    return {column: " or ".join(map(str, each)) for column, each in cells.items() if len(each)}


def _scores(
    about: dict[str, Any], controls: list[str], metrics: pd.DataFrame
) -> tuple[Score, list[Rival]]:
    score = partial(claim_score, about, metrics)
    ours, labels = score(about.get("ours", "trained")), catalogue().features
    rivals = [
        Rival(labels[name][0], score(name, **about.get("theirs", {})), score(name, **about["gain"]))
        for name in controls
    ]
    rivals += [Rival(labels[about["zero"]][0], Score(0, 0, 0), ours)] if "zero" in about else []
    return ours, sorted(rivals, key=lambda rival: rival.gain.value)


def _worst_verdict(rivals: list[Rival], least_effect: float) -> str:
    verdicts = {rival.verdict(least_effect) for rival in rivals}
    return next(v for v in (RIVAL_IS_BETTER, NO_DIFFERENCE, UNDECIDED, SHOWN) if v in verdicts)
