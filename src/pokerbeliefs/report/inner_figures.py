"""The lenses and the sparse autoencoders."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import (
    BLACK,
    BLUE,
    FEATURES,
    GREEN,
    ORANGE,
    interval_reach,
    layer_line,
    legend_below,
    panels,
)

_LENSES = {
    "tuned_lens": ("tuned lens", BLUE),
    "logit_lens": ("logit lens", GREEN),
    "untrained": ("tuned lens on the untrained model", ORANGE),
}
_UNITS = {
    "trained": "latents",
    "neurons": "MLP neurons",
    "untrained": "latents of the untrained model",
    "majority": "always yes",
}


def lens(metrics: pd.DataFrame) -> Figure:
    streets = [name for name in metrics["variant"].unique() if name != "all"]
    title = "What each layer would predict at a decision, were it the last (0 is the embedding)"
    figure, grid = panels(title, 1, 1 + len(streets), (2.2, 2.6))
    shown = [("all", "kl"), *((street, "confidence") for street in streets)]
    for (variant, metric), axes in zip(shown, grid[0], strict=True):
        rows = select(metrics, variant=variant, metric=metric)
        for features, (name, colour) in _LENSES.items():
            layer_line(axes, select(rows, features=features), name, colour)
        constant = value(rows, features="majority")
        axes.axhline(constant, color=BLACK, ls="--", lw=1, label=FEATURES["majority"][0])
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


def autoencoder(metrics: pd.DataFrame) -> Figure:
    layers = metrics.groupby("layer")
    title = "How well the best single unit detects each concept, on test hands"
    figure, grid = panels(title, 1, len(layers), (5.5, 5.2), sharey=True)
    for (layer, rows), axes in zip(layers, grid[0], strict=True):
        for shift, (features, name) in enumerate(_UNITS.items()):
            scores = select(rows, features=features, metric="concept_f1")
            places = np.arange(len(scores)) + 0.17 * (shift - 1.5)
            look = {"fmt": "o", "ms": 3.5, "color": FEATURES[features][1], "label": name}
            axes.errorbar(scores["value"], places, xerr=interval_reach(scores), **look)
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
