"""The tests of beliefs, side by side for the recipes of a sweep."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.comparison import split_recipes
from pokerbeliefs.report.style import BLUE, ORANGE, interval_reach, legend_below, look, panels

_PROBE = {"analysis": "probes", "variant": "natural", "probe": "linear", "metric": "r2"}
_RANGE = {"target": "range_strength"}
_TESTS = [
    (
        "predicting opponents\nbelief gap closed",
        {"metric": "belief_gap_closed", "variant": "all"},
        "history_network",
    ),
    ("linear probe of range strength\nR²", _PROBE | _RANGE, "history_features"),
    ("linear probe of the 169 hands\nR²", _PROBE | {"target": "range_169"}, "history_features"),
    ("linear probe of style\nR²", _PROBE | {"target": "style"}, "history_features"),
    (
        "conditional probe of range strength\nerror removed",
        _RANGE | {"analysis": "conditional", "metric": "error_cut"},
        "untrained",
    ),
    (
        "steering a range\nKL closed",
        _RANGE | {"analysis": "steering", "variant": "all", "metric": "kl_closed"},
        "output_bias",
    ),
    (
        "swapping a range\nKL closed",
        _RANGE | {"analysis": "interchange", "metric": "kl_closed"},
        "output_mix",
    ),
    (
        "erasing a range\nbelief gap lost",
        _RANGE | {"analysis": "erasure", "metric": "belief_gap_lost"},
        "random",
    ),
]
"""Each panel's title, the key of its rows, and its rival."""
_COLUMNS = 3


def beliefs_by_recipe(metrics: pd.DataFrame) -> Figure:
    recipes = split_recipes(metrics)
    tests = [test for test in _TESTS if len(select(metrics, **test[1]))]
    title = "What the stream holds of beliefs, by recipe: a point for each seed, with 95% intervals"
    size = 3.6, 1.1 + 0.4 * len(recipes)
    figure, grid = panels(title, -(-len(tests) // _COLUMNS), _COLUMNS, size, sharey=True)
    for (name, key, rival), axes in zip(tests, grid.flat, strict=False):
        for place, rows in enumerate(recipes.values()):
            _draw_seeds(axes, select(rows, **key, features="trained"), place, "the model", BLUE)
            _draw_seeds(axes, select(rows, **key, features=rival), place + 0.3, "its rival", ORANGE)
        what, measure = name.split("\n")
        axes.set(title=what, xlabel=f"{measure}\nrival: {look(rival)[0]}")
        axes.xaxis.label.set_size("small")
    grid[0, 0].set_yticks([place + 0.2 for place in range(len(recipes))], list(recipes))
    grid[0, 0].set_ylim(len(recipes) - 0.3, -0.3)
    for unused in grid.flat[len(tests) :]:
        unused.remove()
    legend_below(figure)
    return figure


def _draw_seeds(axes: Axes, rows: pd.DataFrame, place: float, label: str, colour: str) -> None:
    heights = [place + 0.2 * seed / len(rows) for seed in range(len(rows))]
    reach = interval_reach(rows)
    axes.errorbar(rows["value"], heights, xerr=reach, fmt="o", ms=3, lw=1, c=colour, label=label)
