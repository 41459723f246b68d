"""The tests of beliefs, side by side for the recipes of a sweep."""

from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.comparison import difference, split_recipes
from pokerbeliefs.report.selection import with_rivals
from pokerbeliefs.report.style import BLUE, GREY, ORANGE, interval_reach, legend_below, look, panels


class _Test(NamedTuple):
    title: str
    measure: str
    where: dict[str, str]
    """The key of the claims whose rivals it faces."""
    target: str | None = None
    """In place of those claims' own."""
    needs_prediction: bool = True

    def rows(self, metrics: pd.DataFrame) -> pd.DataFrame:
        rows = select(metrics, **self.where | ({"target": self.target} if self.target else {}))
        probe = self._claims()[0].get("probe")
        return with_rivals(rows, probe) if probe else rows

    def rivals(self) -> list[str]:
        return [name for claim in self._claims() for name in claim["controls"]]

    def _claims(self) -> list[dict[str, Any]]:
        return [claim for claim in catalogue().claims if claim["where"] == self.where]


_RANGE = {"target": "range_strength"}
_GAP = {"metric": "belief_gap_closed", "variant": "all"}
_PROBE = _RANGE | {"analysis": "probes", "variant": "natural", "metric": "r2"}
_TESTS = (
    _Test("linear probe of range strength", "R²", _PROBE, needs_prediction=False),
    _Test("linear probe of the 169 hands", "R²", _PROBE, "range_169", needs_prediction=False),
    _Test("linear probe of style", "R²", _PROBE, "style", needs_prediction=False),
    _Test(
        "following likelihood ratios",
        "slope",
        {"analysis": "belief_additivity", "variant": "matched", "metric": "slope"},
        needs_prediction=False,
    ),
    _Test("predicting opponents", "belief gap closed", _GAP),
    _Test(
        "conditional probe of range strength",
        "error removed",
        _RANGE | {"analysis": "conditional", "metric": "error_cut"},
    ),
    _Test(
        "steering a range",
        "KL closed",
        _RANGE | {"analysis": "steering", "variant": "all", "metric": "kl_closed"},
    ),
    _Test(
        "swapping a range", "KL closed", _RANGE | {"analysis": "interchange", "metric": "kl_closed"}
    ),
    _Test(
        "erasing a range",
        "belief gap lost",
        _RANGE | {"analysis": "erasure", "metric": "belief_gap_lost"},
    ),
)
_COLUMNS = 3


def beliefs_by_recipe(metrics: pd.DataFrame) -> Figure:
    recipes = split_recipes(metrics)
    tests = [test for test in _TESTS if len(test.rows(metrics))]
    title = "What the stream holds of beliefs, by recipe: a point for each seed, with 95% intervals"
    size = 3.6, 0.9 + 0.75 * len(recipes)
    figure, grid = panels(title, -(-len(tests) // _COLUMNS), _COLUMNS, size, sharey=True)
    for test, axes in zip(tests, grid.flat, strict=False):
        _draw_test(axes, test, list(recipes.values()))
        axes.set(title=test.title, xlabel=test.measure)
    grid[0, 0].set_yticks([place + 0.25 for place in range(len(recipes))], list(recipes))
    grid[0, 0].set_ylim(len(recipes) - 0.15, -0.15)
    for unused in grid.flat[len(tests) :]:
        unused.remove()
    legend_below(figure)
    return figure


def _draw_test(axes: Axes, test: _Test, recipes: list[pd.DataFrame]) -> None:
    is_sound = [not test.needs_prediction or _predicts_opponents(rows) for rows in recipes]
    scores = [select(test.rows(rows), features="trained") for rows in recipes]
    for place, rows in enumerate(recipes):
        axes.axhline(place + 0.85, color=GREY, lw=0.3)
        if not is_sound[place]:
            # Its points would look like scores, and push the others off the scale.
            mean = scores[place]["value"].mean()
            _note(axes, place + 0.3, f"{mean:z.2f}, but it cannot predict opponents")
            continue
        _draw_recipe(axes, test.rows(rows), test.rivals(), place)
        if place and is_sound[0]:
            gain = "{:z.2f} [{:z.2f}, {:z.2f}]".format(*difference(scores[place], scores[0]))
            _note(axes, place + 0.62, f"less the first recipe: {gain}")


def _predicts_opponents(metrics: pd.DataFrame) -> bool:
    """Better than the observer that never updates."""
    return bool(select(metrics, **_GAP, features="trained")["value"].mean() > 0)


def _draw_recipe(axes: Axes, rows: pd.DataFrame, rivals: list[str], place: int) -> None:
    _draw_seeds(axes, select(rows, features="trained"), place, "the model", BLUE)
    means = rows[rows["features"].isin(rivals)].groupby("features")["value"].mean().dropna()
    if len(means):
        strongest = select(rows, features=means.idxmax())
        _draw_seeds(axes, strongest, place + 0.25, "its strongest rival", ORANGE)
        _note(axes, place + 0.8, f"rival: {look(means.idxmax())[0]}")


def _note(axes: Axes, height: float, text: str) -> None:
    axes.text(0.02, height, text, transform=axes.get_yaxis_transform(), size="small", c="dimgrey")


def _draw_seeds(axes: Axes, rows: pd.DataFrame, place: float, label: str, colour: str) -> None:
    heights = [place + 0.18 * seed / len(rows) for seed in range(len(rows))]
    reach = interval_reach(rows)
    axes.errorbar(rows["value"], heights, xerr=reach, fmt="o", ms=3, lw=1, c=colour, label=label)
