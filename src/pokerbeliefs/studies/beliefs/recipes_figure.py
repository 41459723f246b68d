"""The tests of beliefs, side by side for the recipes of a sweep."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.comparison import split_recipes
from pokerbeliefs.report.style import BLUE, GREY, ORANGE, interval_reach, legend_below, look, panels

_PROBE = {"analysis": "probes", "variant": "natural", "probe": "linear", "metric": "r2"}
_RANGE = {"target": "range_strength"}
_READERS = ["untrained", "tokens", "never_updates", "history_features"]
_OUTPUT_EDITS = ["temperature", "output_bias"]
_TESTS = {
    "predicting opponents: belief gap closed": (
        {"metric": "belief_gap_closed", "variant": "all"},
        ["present_state", "public_history", "history_network"],
    ),
    "linear probe of range strength: R²": (_PROBE | _RANGE, _READERS),
    "linear probe of the 169 hands: R²": (_PROBE | {"target": "range_169"}, _READERS),
    "linear probe of style: R²": (_PROBE | {"target": "style"}, _READERS),
    "conditional probe of range strength: error removed": (
        _RANGE | {"analysis": "conditional", "metric": "error_cut"},
        ["next_move_trees", "placebo_stream", "untrained"],
    ),
    "following likelihood ratios: slope": (
        {"analysis": "belief_additivity", "variant": "matched", "metric": "slope"},
        ["untrained", "placebo", "history_features"],
    ),
    "steering a range: KL closed": (
        _RANGE | {"analysis": "steering", "variant": "all", "metric": "kl_closed"},
        ["random", *_OUTPUT_EDITS],
    ),
    "swapping a range: KL closed": (
        _RANGE | {"analysis": "interchange", "metric": "kl_closed"},
        ["random_subspace", "untrained", "output_mix", *_OUTPUT_EDITS],
    ),
    "erasing a range: belief gap lost": (
        _RANGE | {"analysis": "erasure", "metric": "belief_gap_lost"},
        ["random", "public_part"],
    ),
}
"""Under each panel's title, the key of its rows and its rivals."""
_COLUMNS = 3


def beliefs_by_recipe(metrics: pd.DataFrame) -> Figure:
    recipes = split_recipes(metrics)
    tests = {name: test for name, test in _TESTS.items() if len(select(metrics, **test[0]))}
    title = "What the stream holds of beliefs, by recipe: a point for each seed, with 95% intervals"
    size = 3.6, 0.9 + 0.6 * len(recipes)
    figure, grid = panels(title, -(-len(tests) // _COLUMNS), _COLUMNS, size, sharey=True)
    for (name, (key, rivals)), axes in zip(tests.items(), grid.flat, strict=False):
        for place, rows in enumerate(recipes.values()):
            _draw_recipe(axes, select(rows, **key), rivals, place)
        axes.set(**dict(zip(("title", "xlabel"), name.split(": "), strict=True)))
    grid[0, 0].set_yticks([place + 0.25 for place in range(len(recipes))], list(recipes))
    grid[0, 0].set_ylim(len(recipes) - 0.15, -0.15)
    for unused in grid.flat[len(tests) :]:
        unused.remove()
    legend_below(figure)
    return figure


def _draw_recipe(axes: Axes, rows: pd.DataFrame, rivals: list[str], place: int) -> None:
    _draw_seeds(axes, select(rows, features="trained"), place, "the model", BLUE)
    means = rows[rows["features"].isin(rivals)].groupby("features")["value"].mean().dropna()
    if len(means):
        strongest = select(rows, features=means.idxmax())
        _draw_seeds(axes, strongest, place + 0.3, "its strongest rival", ORANGE)
        across = axes.get_yaxis_transform()
        name = look(means.idxmax())[0]
        axes.text(0.02, place + 0.75, f"rival: {name}", transform=across, size="x-small", c=GREY)
    axes.axhline(place + 0.85, color=GREY, lw=0.3)


def _draw_seeds(axes: Axes, rows: pd.DataFrame, place: float, label: str, colour: str) -> None:
    heights = [place + 0.2 * seed / len(rows) for seed in range(len(rows))]
    reach = interval_reach(rows)
    axes.errorbar(rows["value"], heights, xerr=reach, fmt="o", ms=3, lw=1, c=colour, label=label)
