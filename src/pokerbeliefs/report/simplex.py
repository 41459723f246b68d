"""True and decoded beliefs on the simplex."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import BLACK, GREY, ORANGE, SKY, look

_CORNERS = np.array([(0, 0), (0.5, 0.75**0.5), (1, 0)])
_CORNER_COLOURS = np.array([to_rgb(colour) for colour in (SKY, BLACK, ORANGE)])
_MODELS = ("trained", "untrained")
_MOST_POINTS = 8000


def scored_title(metrics: pd.DataFrame, features: str) -> str:
    r2 = value(metrics, analysis="probes", features=features, metric="r2")
    return f"{look(features)[0]}, R² {r2:.3f}"


def three_simplices(
    row: np.ndarray, metrics: pd.DataFrame, details: pd.DataFrame, corners: tuple[str, ...]
) -> None:
    _simplex(row[0], select(details, features="trained"), "label", corners)
    row[0].set_title("Bayesian observer")
    for features, axes in zip(_MODELS, row[1:], strict=True):
        _simplex(axes, select(details, features=features), "decoded", corners)
        axes.set_title(scored_title(metrics, features))


def _simplex(axes: Axes, points: pd.DataFrame, prefix: str, corners: tuple[str, ...]) -> None:
    points = points.head(_MOST_POINTS)
    true, shown = (points.filter(like=f"{name}_").to_numpy() for name in ("label", prefix))
    colours = (true @ _CORNER_COLOURS).clip(0, 1)
    x, y = (shown @ _CORNERS).T
    axes.scatter(x, y, 2.5, colours, lw=0, rasterized=True)
    axes.fill(*_CORNERS.T, fill=False, color=GREY, lw=0.7)
    for name, (x, y) in zip(corners, _CORNERS, strict=True):
        axes.text(x, y + (0.08 if y else -0.1), name, ha="center", va="center")
    axes.set(xlim=(-0.12, 1.12), ylim=(-0.16, 1.0), aspect="equal")
    axes.set_axis_off()
