"""What a swap achieves, by layer and rank, and beside its rivals."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import (
    BLACK,
    PALETTE,
    interval_bars,
    layer_line,
    legend_below,
    panels,
    target_name,
)


def interchange(metrics: pd.DataFrame) -> Figure:
    targets = select(metrics, metric="kl_closed").groupby("target", sort=False)
    title = "Swapping a subspace between two runs, with 95% intervals"
    figure, grid = panels(title, 2, len(targets), (4.2, 2.4), sharey="row")
    for (target, rows), (by_layer, bars) in zip(targets, grid.T, strict=True):
        ranks = select(rows, analysis="interchange_ranks").groupby("unit")
        for (rank, own), colour in zip(ranks, cycle(PALETTE)):
            layer_line(by_layer, own, f"rank {rank}", colour)
        by_layer.set(title=target_name(target), xlabel="layer", ylim=(-0.05, 1.05))
        interval_bars(bars, select(rows, analysis="interchange"), "the learned subspace")
        bars.axvline(0, color=BLACK, lw=0.6)
        bars.set(xlabel="KL to the ideal prediction closed", xlim=(-0.15, 1.15))
    grid[0, 0].set_ylabel("KL closed")
    legend_below(figure)
    return figure
