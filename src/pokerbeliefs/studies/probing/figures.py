"""Probe scores beside their controls."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import headline, value
from pokerbeliefs.report.style import (
    BLACK,
    PROBES,
    draw_layers,
    layer_name,
    legend_below,
    look,
    panels,
    target_name,
)
from pokerbeliefs.studies.probing import confusion

_SCATTER_ROWS = (("trained", "linear"), ("trained", "mlp"), ("untrained", "mlp"))


def equity_scatter(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figure 2, at each site, above its control."""
    experiments = select(details, dataset="simulated").groupby(["site", "target"], sort=False)
    title = "Predicted against true equity, on test hands"
    figure, grid = panels(title, len(_SCATTER_ROWS), len(experiments), sharex=True, sharey=True)
    for ((site, target), points), column in zip(experiments, grid.T, strict=True):
        for (features, probe), axes in zip(_SCATTER_ROWS, column, strict=True):
            key = {"site": site, "target": target, "features": features, "probe": probe}
            shown, (name, colour) = select(points, **key), look(features)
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
    site = metrics["site"].iloc[0]
    title = f"Probe scores by layer at the {site} site, with controls and 95% intervals"
    return scores_by_target(select(metrics, dataset="simulated"), title)


def scores_by_target(metrics: pd.DataFrame, title: str) -> Figure:
    scores = metrics.dropna(subset="variant")
    targets = scores[scores["variant"] != "less_prior"].groupby("target", sort=False)
    figure, grid = panels(title, len(PROBES), max(len(targets), 1), sharex=True, sharey=True)
    for (target, rows), column in zip(targets, grid.T, strict=False):
        rows = headline(rows)
        for probe, axes in zip(PROBES, column, strict=True):
            draw_layers(axes, rows, probe)
            axes.set_title(f"{target_name(target)}\n{PROBES[probe]}")
        column[-1].set_xlabel("layer (0 is the embedding)")
    legend_below(figure)
    return figure


score_by_layer_paper = score_by_layer
hand_rank_confusion = confusion.by_percentile
hand_rank_by_layer = hand_rank_by_layer_decision = confusion.by_layer
hand_rank_9_confusion = action_confusion = confusion.at_chosen_layers
