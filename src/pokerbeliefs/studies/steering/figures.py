"""How far the prediction follows an edit."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import (
    BLACK,
    BLUE,
    ORANGE,
    RED,
    interval_bars,
    interval_line,
    legend_below,
    look,
    panels,
    target_name,
)

_OURS = "the concept's direction"
_ACTIONS = {"f": ("fold", ORANGE), "cc": ("check or call", BLUE), "cbr": ("bet or raise", RED)}
_SOURCES = {"ideal": ("ideal", "-"), "edited": ("edited", "o"), "unedited": ("unedited", ":")}


def steering(metrics: pd.DataFrame) -> Figure:
    targets = metrics.groupby("target", sort=False)
    title = "Steering: does the predicted action follow an edit, as the ideal one would?"
    figure, grid = panels(title, 2, len(targets), (3.3, 2.5), sharey="row")
    for (target, rows), (by_dose, bars) in zip(targets, grid.T, strict=True):
        chosen = select(rows, analysis="steering", variant="all")
        closed = select(chosen, metric="kl_closed").set_index("features")
        for features in closed.index:
            name, colour = look(features, _OURS)
            if len(doses := select(rows, analysis="steering_doses", features=features)):
                doses = select(doses, metric="kl_closed", layer=closed["layer"][features])
                interval_line(by_dose, doses["dose"], doses, name, colour)
            else:
                by_dose.axhline(closed["value"][features], color=colour, ls="--", lw=1, label=name)
        by_dose.axhline(0, color=BLACK, lw=0.6)
        by_dose.set_title(f"{target_name(target)}\n(each line at its own best layer)")
        by_dose.set(xlabel="dose", ylim=(-0.55, 1.05))

        agreement = select(chosen, metric="edit_agreement")
        interval_bars(bars, agreement, _OURS)
        bars.axvline(0.5, color=BLACK, lw=0.7, ls=":")
        bars.set(xlabel="share of cases moved the right way", xlim=(0, 1.18))
    grid[0, 0].set_ylabel("KL to the counterfactual closed")
    legend_below(figure)
    return figure


def steering_by_price(details: pd.DataFrame) -> Figure:
    targets, prices = details.groupby("target", sort=False), details["price"].unique()
    title = "One direction, different answers at different prices"
    figure, grid = panels(title, len(targets), len(prices), (3.0, 2.3), sharey=True)
    for (target, curves), row in zip(targets, grid, strict=True):
        for price, axes in zip(prices, row, strict=True):
            for action, (name, colour) in _ACTIONS.items():
                for source, (kind, marks) in _SOURCES.items():
                    curve = select(curves, price=price, source=source)
                    style = {"color": colour, "ms": 4, "label": f"{name}: {kind}"}
                    axes.plot(curve["concept"], curve[action], marks, **style)
            axes.set_title(price.replace("_", " "))
            axes.set(xlabel=f"{target_name(target)} steered to", ylim=(-0.03, 1.03))
        row[0].set_ylabel("chance of the action")
    legend_below(figure, columns=len(_ACTIONS))
    return figure
