"""Probe scores beside their controls."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import headline, value
from pokerbeliefs.report.style import (
    BLACK,
    FEATURES,
    METRIC_NAMES,
    PROBES,
    layer_line,
    layer_name,
    legend_below,
    panels,
    target_name,
)

_SCATTER_ROWS = (("trained", "linear"), ("trained", "mlp"), ("untrained", "mlp"))


def equity_scatter(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figure 2, at each site, above its control."""
    experiments = select(details, dataset="simulated").groupby(["site", "target"], sort=False)
    title = "Predicted against true equity, on test hands"
    figure, grid = panels(title, len(_SCATTER_ROWS), len(experiments), sharex=True, sharey=True)
    for ((site, target), points), column in zip(experiments, grid.T, strict=True):
        for (features, probe), axes in zip(_SCATTER_ROWS, column, strict=True):
            key = {"site": site, "target": target, "features": features, "probe": probe}
            shown, (name, colour) = select(points, **key), FEATURES[features]
            r = value(metrics, analysis="probes", dataset="simulated", metric="r", **key)
            axes.scatter(
                "label", "predicted", 3, colour, data=shown, alpha=0.3, lw=0, rasterized=True
            )
            axes.axline((0, 0), slope=1, color=BLACK, lw=0.7)
            layer = layer_name(shown["layer"].iloc[0])
            axes.set_title(f"{target_name(target)}, {site} site\n{layer}, r = {r:.2f}")
            axes.set(xlim=(0, 1), ylim=(-0.1, 1.1), xlabel="true equity")
            axes.set_ylabel(f"{name}, {PROBES[probe]}\npredicted equity")
            axes.label_outer()
    return figure


def score_by_layer(metrics: pd.DataFrame) -> Figure:
    targets = select(metrics, dataset="simulated").groupby("target", sort=False)
    site = metrics["site"].iloc[0]
    title = f"Probe scores by layer at the {site} site, with controls and 95% intervals"
    figure, grid = panels(title, len(PROBES), len(targets), sharex=True, sharey=True)
    for (target, rows), column in zip(targets, grid.T, strict=True):
        rows = headline(rows)
        for probe, axes in zip(PROBES, column, strict=True):
            draw_layers(axes, rows, probe)
            axes.set_title(f"{target_name(target)}\n{PROBES[probe]}")
        column[-1].set_xlabel("layer (0 is the embedding)")
    legend_below(figure)
    return figure


def draw_layers(axes: Axes, rows: pd.DataFrame, probe: str) -> None:
    """One experiment under one metric. Controls that have no layers are level lines."""
    rows = rows[rows["probe"].isin([probe, "trees", "constant"])]
    for features, (name, colour) in FEATURES.items():
        layers = select(rows, analysis="probe_layers", features=features)
        level = select(rows, analysis="probes", features=features)
        if len(layers):
            layer_line(axes, layers, name, colour)
        elif len(level):
            axes.axhline(level["value"].item(), color=colour, ls="--", lw=1.2, label=name)
            axes.axhspan(level["low"].item(), level["high"].item(), color=colour, alpha=0.15, lw=0)
    axes.set(ylabel=METRIC_NAMES[rows["metric"].iloc[0]], ylim=(-0.08, 1.04))
