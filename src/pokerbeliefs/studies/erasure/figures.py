"""What each eraser costs, by layer."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import BLACK, layer_line, legend_below, look, panels, target_name


def erasure(metrics: pd.DataFrame) -> Figure:
    targets = select(metrics, analysis="erasure_layers").groupby("target", sort=False)
    title = "Erasing one direction at the deciding token, with 95% intervals"
    figure, grid = panels(title, 1, len(targets), (3.0, 2.6), sharey=True)
    for (target, rows), axes in zip(targets, grid[0], strict=True):
        for features, own in rows.groupby("features", sort=False):
            layer_line(axes, own, *look(features, "the concept"))
        axes.axhline(0, color=BLACK, lw=0.6)
        gap = rows["metric"].iloc[0].removesuffix("_lost").replace("_", " ")
        axes.set(title=f"{target_name(target)} ({gap})", xlabel="layer")
    grid[0, 0].set_ylabel("share of the closed gap lost")
    legend_below(figure)
    return figure
