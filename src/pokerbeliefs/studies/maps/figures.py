"""Two-dimensional maps of activations, coloured by hand rank."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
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


def _grid(method: str, details: pd.DataFrame) -> Figure:
    """The paper's figures 7 to 9: a row for each sample size and one for the untrained model."""
    return _maps(f"{method} of activations, by layer and sample size", details, method, 2.7)


map_pca, map_tsne, map_umap = (partial(_grid, method) for method in ("PCA", "t-SNE", "UMAP"))


def hand_rank_tsne(details: pd.DataFrame) -> Figure:
    """The paper's figure 3: the first layer and a middle one, large, above their control."""
    layers = sorted(details["layer"].unique())
    shown = details[details["layer"].isin([layers[0], layers[len(layers) // 2]])]
    largest = select(shown, size=shown["size"].max())
    return _maps("t-SNE of activations, coloured by hand rank", largest, "t-SNE", 4.0)


def _maps(title: str, points: pd.DataFrame, method: str, side: float) -> Figure:
    rows = points.groupby(["features", "size"], sort=False)
    figure, grid = panels(title, len(rows), points["layer"].nunique(), (side, side))
    for ((features, size), row), row_axes in zip(rows, grid, strict=True):
        for (layer, panel), axes in zip(row.groupby("layer"), row_axes, strict=True):
            _scatter(axes, panel, side)
            axes.set_title(f"{look(features)[0]}, {layer_name(layer)}\n{size:,} points")
            axes.set(xlabel=f"{method} 1", ylabel=f"{method} 2", xticks=[], yticks=[])
    legend_below(figure)
    return figure


def _scatter(axes: Axes, points: pd.DataFrame, side: float) -> None:
    groups = points["label"].where(points["label"].isin(_COLOURS), _RARE)
    area = min(max(1100 * side**2 / len(points), 0.2), 16)
    # Drawn in the rows' random order, so that no class hides the others.
    axes.scatter(points["x"], points["y"], area, groups.map(_COLOURS), lw=0, rasterized=True)
    for name, colour in _COLOURS.items():
        axes.scatter([], [], 30, colour, label=name)
