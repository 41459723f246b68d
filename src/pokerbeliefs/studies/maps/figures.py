"""Two-dimensional maps of activations, coloured by hand rank."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    layer_name,
    legend_below,
    look,
    panels,
)

_RARE = "straight or better"
_COLOURS = {"high card": GREY, "pair": BLUE, "two pair": ORANGE, "trips": GREEN, _RARE: BLACK}


def _grid(method: str, metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figures 7 to 9: a row for each sample size, and one for each random model."""
    return _maps(f"{method} of activations, by layer and sample size", metrics, details, method)


map_pca, map_tsne, map_umap = (partial(_grid, method) for method in ("PCA", "t-SNE", "UMAP"))


def hand_rank_tsne(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figure 3: the first layer and a middle one, large, above their controls."""
    layers = sorted(select(details, features="trained")["layer"].unique())
    is_shown = details["layer"].isin([layers[0], layers[len(layers) // 2]])
    shown = details[is_shown | ~details["layer"].isin(layers)]
    largest = select(shown, size=shown["size"].max())
    return _maps("t-SNE of activations, coloured by hand rank", metrics, largest, "t-SNE", 3.6)


def _maps(
    title: str, metrics: pd.DataFrame, points: pd.DataFrame, method: str, side: float = 2.9
) -> Figure:
    rows = points.groupby(["features", "size"], sort=False)
    chance = select(metrics, features="shuffled")["value"].iloc[-1]
    title += f"\n(agreement: how often near points share a rank; {chance:.0%} by chance)"
    figure, grid = panels(title, len(rows), rows["layer"].nunique().max(), (side, side))
    for ((features, size), row), row_axes in zip(rows, grid, strict=True):
        for (layer, panel), axes in zip(row.groupby("layer"), row_axes, strict=False):
            _scatter(axes, panel, side)
            share = value(metrics, features=features, layer=layer, variant=f"points_{size}")
            about = f"{layer_name(layer)}, agreement {share:.0%}"
            axes.set_title(f"{look(features)[0]}, {size:,} points\n{about}")
            axes.set(xlabel=f"{method} 1", ylabel=f"{method} 2", xticks=[], yticks=[])
        for unused in row_axes[row["layer"].nunique() :]:
            unused.remove()
    legend_below(figure)
    return figure


def _scatter(axes: Axes, points: pd.DataFrame, side: float) -> None:
    groups = points["label"].where(points["label"].isin(_COLOURS), _RARE)
    area = min(max(1100 * side**2 / len(points), 0.2), 16)
    # Drawn in the rows' random order, so that no class hides the others.
    axes.scatter(points["x"], points["y"], area, groups.map(_COLOURS), lw=0, rasterized=True)
    for name in filter(set(groups).__contains__, _COLOURS):
        axes.scatter([], [], 30, _COLOURS[name], label=name)
