"""Answers against the posterior: by street, in calibration, and in how they move."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import BLACK, interval_reach, legend_below, look, panels

_SHOWN = ("trained", "answer_network", "never_updates")
_BY_STREET = {
    "range_gap_closed": "range gap closed",
    "range_gap_closed_renormalised": "the same, renormalised",
    "impossible_mass": "chance given to impossible cards",
    "r2_169": "R² on the 169 starting hands",
}
_UPDATES = {
    "slope": "slope on\nthe ratio",
    "r2": "R²",
    "earlier_slope": "slope on earlier\nevidence",
}
_LEAST_HELD = 10
"""A bin of calibration with fewer real holdings is mostly noise."""


def answers(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    updates = select(metrics, analysis="answer_updates")
    title = "What does an opponent hold? The model's own answers, with 95% intervals"
    figure, grid = panels(title, 2, 3, (3.5, 2.8))
    for (metric, name), axes in zip(_BY_STREET.items(), grid[:, :2].flat, strict=True):
        _grouped_points(axes, select(metrics, metric=metric), "variant")
        axes.set_title(name)
    _draw_calibration(grid[0, 2], select(details, variant="all" if len(updates) else "showdown"))
    if len(updates):
        named = updates.assign(metric=updates["metric"].map(_UPDATES)).dropna(subset="metric")
        _grouped_points(grid[1, 2], named, "metric")
        grid[1, 2].axhline(1, color=BLACK, lw=0.7, ls=":")
        grid[1, 2].set_title("how an action moves the log-odds\n(1 is Bayes's rule)")
    else:
        grid[1, 2].remove()
    legend_below(figure)
    return figure


def _grouped_points(axes: Axes, rows: pd.DataFrame, along: str) -> None:
    groups = sorted(rows[along].unique(), key=lambda group: group == "showdown")
    for place, features in enumerate(_SHOWN):
        own, (name, colour) = select(rows, features=features), look(features)
        places = own[along].map(groups.index) + 0.18 * (place - 1)
        reach = interval_reach(own)
        axes.errorbar(places, own["value"], reach, fmt="o", ms=4, color=colour, label=name)
    axes.set_xticks(range(len(groups)), groups, fontsize="small")
    axes.set_xlim(-0.5, len(groups) - 0.5)
    axes.grid(axis="y", alpha=0.3)


def _draw_calibration(axes: Axes, bins: pd.DataFrame) -> None:
    for features in ("observer", *_SHOWN[:2]):
        own, (name, colour) = select(bins, features=features), look(features)
        own = own[own["held"] >= _LEAST_HELD]
        axes.plot(own["predicted"], own["observed"], "o-", ms=3, lw=1, color=colour, label=name)
    ends = 1e-6, 0.3
    axes.plot(ends, ends, color=BLACK, lw=0.7, ls=":")
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, title="calibration")
    axes.set(xlabel="chance given to a holding", ylabel="how often it is held")
    # The style turns off the mathematics in which these ticks would be written.
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([1e-5, 1e-3, 1e-1], ["0.001%", "0.1%", "10%"])
