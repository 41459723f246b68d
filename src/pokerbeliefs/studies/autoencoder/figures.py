"""Latents beside neurons, concept by concept."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import BLACK, interval_reach, legend_below, look, panels


def autoencoder(metrics: pd.DataFrame) -> Figure:
    layers = metrics.groupby("layer")
    title = "The best single unit for each concept, by kind of unit"
    figure, grid = panels(title, 1, len(layers), (5.5, 6.5), sharey=True)
    for (layer, rows), axes in zip(layers, grid[0], strict=True):
        kinds = select(rows, metric="concept_f1")["features"].unique()
        for shift, features in enumerate(kinds):
            name, colour = look(features)
            scores = select(rows, features=features, metric="concept_f1")
            places = np.arange(len(scores)) + 0.8 * ((shift + 0.5) / len(kinds) - 0.5)
            style = {"fmt": "o", "ms": 3.5, "color": colour, "label": name}
            axes.errorbar(scores["value"], places, xerr=interval_reach(scores), **style)
        names = [
            name.replace("_", " ").replace("concepts", "concepts, mean")
            for name in scores["target"]
        ]
        axes.set_yticks(range(len(names)), names)
        for band in range(0, len(names), 2):
            axes.axhspan(band - 0.5, band + 0.5, color=BLACK, alpha=0.05, lw=0)
        unexplained, recovered, l0 = (
            value(rows, features="trained", metric=metric)
            for metric in ("variance_unexplained", "loss_recovered", "l0")
        )
        quality = (
            f"L0 {l0:.1f}, variance unexplained {unexplained:.1%}, loss recovered {recovered:.1%}"
        )
        axes.set(title=f"layer {layer}: {quality}", xlabel="F1", xlim=(0, 1.02))
        axes.set_ylim(len(names) - 0.5, -0.5)
    legend_below(figure)
    return figure
