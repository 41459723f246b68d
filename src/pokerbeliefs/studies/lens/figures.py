"""Each lens, layer by layer."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import (
    BLACK,
    layer_line,
    legend_below,
    look,
    panels,
)

_LENSES = ("tuned_lens", "logit_lens", "untrained")


def lens(metrics: pd.DataFrame) -> Figure:
    streets = [name for name in metrics["variant"].unique() if name != "all"]
    title = "What each layer would predict at a decision, were it the last (0 is the embedding)"
    figure, grid = panels(title, 1, 1 + len(streets), (2.2, 2.6))
    shown = [("all", "kl"), *((street, "confidence") for street in streets)]
    for (variant, metric), axes in zip(shown, grid[0], strict=True):
        rows = select(metrics, variant=variant, metric=metric)
        for features in _LENSES:
            layer_line(axes, select(rows, features=features), *look(features))
        constant = value(rows, features="majority")
        axes.axhline(constant, color=BLACK, ls="--", lw=1, label=look("majority")[0])
        axes.set_xlabel("layer")
        if metric == "kl":
            axes.set(title="all streets", ylabel="KL from the model's output")
            axes.set_yscale("symlog", linthresh=0.01)
            axes.yaxis.set_major_formatter("{x:g}")
            axes.set_ylim(bottom=0)
        else:
            axes.set(title=variant, ylabel="chance of the likeliest token", ylim=(0, 1))
    legend_below(figure)
    return figure
