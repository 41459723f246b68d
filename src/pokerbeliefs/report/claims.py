"""The report's claims, each with a verdict that follows from its paired gains over its rivals."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.selection import at_top_percentile, with_rivals

SHOWN, NO_DIFFERENCE, RIVAL_IS_BETTER, UNDECIDED = (
    "shown",
    "no difference",
    "rival is better",
    "undecided",
)

_STANDARD_ERRORS = 1.96


class Score(NamedTuple):
    value: float
    low: float
    high: float

    @staticmethod
    def over_seeds(rows: pd.DataFrame) -> "Score":
        """The mean. Its interval covers the test hands, which all seeds share, and the seeds."""
        mean = rows["value"].mean()
        between = _STANDARD_ERRORS * np.nan_to_num(rows["value"].astype(float).sem())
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
    seeds: int

    @property
    def verdict(self) -> str:
        """The worst against any rival."""
        verdicts = {rival.verdict(self.about["least_effect"]) for rival in self.rivals}
        return next(v for v in (RIVAL_IS_BETTER, NO_DIFFERENCE, UNDECIDED, SHOWN) if v in verdicts)

    @property
    def reaches_paper(self) -> bool:
        return bool(self.ours.high >= self.about["paper"])


def judge_claims(metrics: pd.DataFrame, model: str, ran: Collection[str]) -> Iterator[Claim]:
    """Every claim that `needs` something that ran. Rows or controls that it lacks are an error."""
    metrics = select(metrics, model=model, dataset="simulated")
    yield from (_judged(about, metrics) for about in catalogue().claims if about["needs"] in ran)


def _judged(about: dict[str, Any], metrics: pd.DataFrame) -> Claim:
    seeds = sorted(set(metrics["seed"].dropna()))

    def score(features: str, **other_key: str) -> Score:
        where = about["where"] | other_key
        rows = at_top_percentile(select(metrics, **where, features=features))
        rows = with_rivals(rows, about["probe"]) if "probe" in about else rows
        rows = rows.dropna(subset=["value", "low", "high"])
        if rows.empty or sorted(rows["seed"]) != seeds:
            raise InputError(
                f"the claim {about['text']!r} needs one score of {features!r} for each of"
                f" {len(seeds)} seeds, and metrics.csv has {len(rows)} where {where}"
            )
        return Score.over_seeds(rows)

    ours, labels = score(about.get("ours", "trained")), catalogue().features
    scores = {
        name: (score(name), score(name, **about["gain"])) for name in about.get("controls", ())
    }
    scores |= {about["zero"]: (Score(0, 0, 0), ours)} if "zero" in about else {}
    rivals = [Rival(labels[name][0], *pair) for name, pair in scores.items()]
    return Claim(about, ours, sorted(rivals, key=lambda rival: rival.gain.value), len(seeds))
