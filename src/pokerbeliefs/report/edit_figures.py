"""Steering, erasure and patching."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    RED,
    SKY,
    interval_bars,
    interval_line,
    layer_line,
    legend_below,
    panels,
    target_name,
)

_PUSHES = {
    "trained": ("concept direction", BLUE),
    "projected": ("less the action logits", SKY),
    "probe_weights": ("probe's weights", GREEN),
    "wrong_layer": ("wrong layer", PINK),
    "random": ("random, same norm", GREY),
    "other_cards": ("real other cards", BLACK),
}
_ERASERS = {
    "trained": ("the concept erased", BLUE),
    "public_part": ("its public part erased", PINK),
    "random": ("a random feature erased", GREY),
}
_ACTIONS = {"f": ("fold", ORANGE), "cc": ("check or call", BLUE), "cbr": ("bet or raise", RED)}
_SOURCES = {"ideal": ("ideal", "-"), "edited": ("edited", "o"), "unedited": ("unedited", ":")}
_CHANGES = {"own_card": "one hole card differs", "bet_size": "the last bet's size differs"}
_DONORS = {"trained": "patched from the other hand", "third_hand": "control: from a third hand"}


def steering(metrics: pd.DataFrame) -> Figure:
    targets = metrics.groupby("target", sort=False)
    title = "Steering: does the predicted action follow an edit, as the ideal one would?"
    figure, grid = panels(title, 2, len(targets), (3.3, 2.5), sharey="row")
    for (target, rows), (by_dose, bars) in zip(targets, grid.T, strict=True):
        chosen = select(rows, analysis="steering", variant="all")
        closed = select(chosen, metric="kl_closed").set_index("features")
        for features, (name, colour) in _PUSHES.items():
            if len(doses := select(rows, analysis="steering_doses", features=features)):
                doses = select(doses, metric="kl_closed", layer=closed["layer"][features])
                along = doses["variant"].str.removeprefix("dose_").astype(float)
                interval_line(by_dose, along, doses, name, colour)
            elif features in closed.index:
                by_dose.axhline(closed["value"][features], color=colour, ls="--", lw=1, label=name)
        by_dose.axhline(0, color=BLACK, lw=0.6)
        by_dose.set_title(f"{target_name(target)}, layer {closed['layer']['trained']}")
        by_dose.set(xlabel="dose", ylim=(-0.55, 1.05))

        agreement = select(chosen, metric="edit_agreement")
        names, colours = zip(*(_PUSHES[name] for name in agreement["features"]), strict=True)
        interval_bars(bars, agreement, list(names), list(colours))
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
                    look = {"color": colour, "ms": 4, "label": f"{name}: {kind}"}
                    axes.plot(curve["concept"], curve[action], marks, **look)
            axes.set_title(price.replace("_", " "))
            axes.set(xlabel=f"{target_name(target)} steered to", ylim=(-0.03, 1.03))
        row[0].set_ylabel("chance of the action")
    legend_below(figure, columns=len(_ACTIONS))
    return figure


def erasure(metrics: pd.DataFrame) -> Figure:
    targets = select(metrics, analysis="erasure_layers").groupby("target", sort=False)
    title = "Erasing one direction at the deciding token, with 95% intervals"
    figure, grid = panels(title, 1, len(targets), (3.0, 2.6))
    for (target, rows), axes in zip(targets, grid[0], strict=True):
        for features, (name, colour) in _ERASERS.items():
            layer_line(axes, select(rows, features=features), name, colour)
        axes.axhline(0, color=BLACK, lw=0.6)
        gap = rows["metric"].iloc[0].removesuffix("_lost").replace("_", " ")
        axes.set(
            title=target_name(target), xlabel="layer", ylabel=f"share of the closed {gap} lost"
        )
    legend_below(figure)
    return figure


def patching(metrics: pd.DataFrame) -> Figure:
    title = "Patching: how much of the KL to the other hand's prediction is closed"
    figure, grid = panels(title, len(_CHANGES), len(_DONORS), (4.0, 2.4))
    for (target, change), row in zip(_CHANGES.items(), grid, strict=True):
        for (features, donor), axes in zip(_DONORS.items(), row, strict=True):
            rows = select(metrics, target=target, features=features)
            cells = rows.pivot_table("value", "variant", "layer", sort=False)
            axes.imshow(cells, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
            for (part, layer), closed in np.ndenumerate(cells):
                look = {"color": "white" if abs(closed) > 0.6 else BLACK, "size": "small"}
                axes.text(layer, part, f"{closed:z.2f}", ha="center", va="center", **look)
            axes.set_yticks(range(len(cells)), [name.replace("_", " ") for name in cells.index])
            axes.set_xticks(range(cells.shape[1]))
            axes.set(title=f"{change}\n{donor}", xlabel="layer (0 is the embedding)")
    return figure
