"""The report's claims, each with a verdict that follows from its numbers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.selection import at_top_percentile, with_rivals


class Score(NamedTuple):
    """Over several seeds: the mean, and an interval that spans all of theirs."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Claim:
    about: dict[str, Any]
    """Its entry in its study's `claims.yaml`."""
    ours: Score
    control_name: str
    control: Score
    """Of the control with the highest value."""
    ceiling: float
    """The highest that any control's interval reaches."""
    seeds: int

    @property
    def verdict(self) -> str:
        if self.ours.low > self.ceiling:
            return "shown"
        return "control is better" if self.ours.high < self.control.low else "not shown"

    @property
    def reaches_paper(self) -> bool:
        return bool(self.ours.high >= self.about["paper"])


def judge_claims(metrics: pd.DataFrame, model: str, ran: Collection[str]) -> Iterator[Claim]:
    """Every claim that `needs` something that ran. Rows or controls that it lacks are an error."""
    metrics = select(metrics, model=model, dataset="simulated")
    for about in catalogue().claims:
        if about["needs"] not in ran:
            continue
        rows = at_top_percentile(select(metrics, **about["where"]))
        rows = with_rivals(rows, about["probe"]) if "probe" in about else rows
        seeds = set(metrics["seed"].dropna())
        ours = _score(rows, about.get("ours", "trained"), seeds, about)
        controls = {name: _score(rows, name, seeds, about) for name in about.get("controls", ())}
        if "zero" in about:
            controls[about["zero"]] = Score(0, 0, 0)
        name, control = max(controls.items(), key=lambda item: item[1].value)
        ceiling = max(score.high for score in controls.values())
        yield Claim(about, ours, catalogue().features[name][0], control, ceiling, len(seeds))


def _score(rows: pd.DataFrame, features: str, seeds: set[int], about: dict[str, Any]) -> Score:
    rows = select(rows, features=features).dropna(subset=["value", "low", "high"])
    if rows.empty or sorted(rows["seed"]) != sorted(seeds):
        raise InputError(
            f"the claim {about['text']!r} needs one score of {features!r} for each of"
            f" {len(seeds)} seeds, and metrics.csv has {len(rows)} where {about['where']}"
        )
    return Score(rows["value"].mean(), rows["low"].min(), rows["high"].max())
