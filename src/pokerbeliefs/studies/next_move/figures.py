"""The three tests side by side."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import BLACK, interval_bars, panels, target_name


def next_move(metrics: pd.DataFrame) -> Figure:
    cuts = select(metrics, metric="error_cut").query("features != 'next_move'")
    tests = [
        (f"Conditional probe of {target_name(target)}", rows, "share of the error removed", 0.0)
        for target, rows in cuts.groupby("target", sort=False)
    ]
    tests += [
        ("A draw or a made hand?", select(metrics, metric="accuracy"), "accuracy", 0.5),
        ("The route of earlier evidence", select(metrics, metric="kl_closed"), "KL closed", 0.0),
    ]
    tests = [test for test in tests if len(test[1])]
    title = "Does the stream hold more than its next move? With 95% intervals"
    figure, grid = panels(title, len(tests), 1, (6, 1.5))
    for (name, rows, measure, nothing), axes in zip(tests, grid.flat, strict=True):
        interval_bars(axes, rows)
        axes.axvline(nothing, color=BLACK, lw=0.7, ls=":")
        axes.set(title=name, xlabel=measure)
    return figure
