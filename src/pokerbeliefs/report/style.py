"""One look for every figure, in Okabe and Ito's colour-blind-safe palette and a dark brown."""

from typing import Any
from zlib import crc32

import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.selection import with_rivals
from pokerbeliefs.report.settings import FigureSettings

COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "pink": "#CC79A7",
    "red": "#D55E00",
    "sky": "#56B4E9",
    "black": "#222222",
    "grey": "#999999",
    "brown": "#7F4F24",
}
BLUE, ORANGE, GREEN, PINK, RED, SKY, BLACK, GREY, BROWN = PALETTE = tuple(COLOURS.values())
_OTHER_COLOURS = ("#6A3D9A", "#808000", "#800020", "#004D4D", "#FF1FA0")

_USUAL_FONT_SIZE = 9
_TEXT_SHARE = 0.75
"""Of a figure's size, the share that grows with its text."""

PROBES = {"linear": "linear probe", "mlp": "MLP probe"}
METRIC_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "r": "correlation r",
    "r2": "R²",
}
_STREETS = {"all": "all decisions", "preflop": "before the flop", "postflop": "after the flop"}
_CLASSES = {"f": "fold", "cc": "check/call", "cbr": "bet/raise", "sm": "show/muck"}
_TARGETS = {
    "hand_rank_4": "hand rank, 4 classes",
    "hand_rank_9": "hand rank, 9 classes",
    "equity_preflop": "pre-flop equity",
    "equity_postflop": "post-flop equity",
    "range_log_odds": "range log-odds",
    "range_classes": "weak, medium, strong",
    "range_169": "169 starting hands",
    "equity_vs_ranges": "own equity against ranges",
}


def look(features: str, ours: str | None = None) -> tuple[str, str]:
    """The label and colour of a value of `features`. One that a caller added goes by its name.

    `ours` says what `trained` stands for, in a figure that compares edits and not models.
    """
    if features not in catalogue().features:
        return features, _OTHER_COLOURS[crc32(features.encode()) % len(_OTHER_COLOURS)]
    label, colour = catalogue().features[features]
    return ours if ours and features == "trained" else label, COLOURS[colour]


def target_name(target: str) -> str:
    return _TARGETS.get(target, target.replace("_", " "))


def class_name(label: str) -> str:
    return _CLASSES.get(label, label)


def layer_name(layer: int) -> str:
    return "layer 0 (embedding)" if layer == 0 else f"layer {layer}"


def style_parameters(settings: FigureSettings) -> dict[Any, Any]:
    return {
        "font.size": settings.font_size,
        "axes.titlesize": "medium",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.titleweight": "bold",
        "legend.frameon": False,
        "savefig.dpi": settings.dpi,
        "pdf.fonttype": 42,
        "text.parse_math": False,
    }


def titled_figure(title: str, width: float, height: float) -> Figure:
    """Sizes are inches at the usual font size. Larger text gets more room, to spare the panels."""
    scale = 1 + _TEXT_SHARE * max(_font_scale() - 1, 0)
    figure = Figure(figsize=(scale * width, scale * height), layout="constrained")
    figure.suptitle(title, wrap=True)
    return figure


def _font_scale() -> float:
    return rcParams["font.size"] / _USUAL_FONT_SIZE


def panels(
    title: str, rows: int, columns: int, size: tuple[float, float] = (2.7, 2.6), **sharing: Any
) -> tuple[Figure, Array]:
    """A titled figure and its axes (rows, columns), each about `size` inches."""
    figure = titled_figure(title, max(columns * size[0] + 0.5, 6.5), rows * size[1] + 0.8)
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def legend_below(figure: Figure, columns: int | None = None) -> None:
    """One entry for each label that any panel uses."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if not entries:
        return
    inches_each = (0.5 + 0.065 * max(map(len, entries))) * _font_scale()
    columns = columns or min(len(entries), max(int(figure.get_figwidth() / inches_each), 1))
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def interval_line(axes: Axes, along: pd.Series, rows: pd.DataFrame, name: str, colour: str) -> None:
    """Rows of metrics as a line in a band."""
    axes.plot(along, rows["value"], "o-", color=colour, ms=3.5, label=name, zorder=3)
    axes.fill_between(along, rows["low"], rows["high"], color=colour, alpha=0.25, lw=0)


def layer_line(axes: Axes, rows: pd.DataFrame, name: str, colour: str) -> None:
    interval_line(axes, rows["layer"].astype(int), rows, name, colour)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def interval_reach(rows: pd.DataFrame) -> list[pd.Series]:
    """How far each interval reaches below and above its value."""
    return [(rows["value"] - rows["low"]).clip(0), (rows["high"] - rows["value"]).clip(0)]


def interval_bars(axes: Axes, rows: pd.DataFrame, ours: str | None = None) -> None:
    """A labelled bar with its interval for each row of metrics, from the top down."""
    names, colours = zip(*(look(name, ours) for name in rows["features"]), strict=True)
    bars = axes.barh(names, rows["value"], xerr=interval_reach(rows), color=colours, height=0.7)
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.yaxis.set_inverted(True)
    axes.margins(x=0.2)


def gap_bars(title: str, closed: pd.DataFrame, name: str) -> Figure:
    """The share of a gap that each predictor closes, with a panel for each group of streets."""
    groups = closed.groupby("variant", sort=False)
    figure, grid = panels(title, 1, len(groups), (3.4, 1.7), sharex=True, sharey=True)
    for (variant, rows), axes in zip(groups, grid[0], strict=True):
        interval_bars(axes, rows)
        axes.axvline(0, color=BLACK, lw=0.7)
        axes.axvline(1, color=BLACK, lw=0.7, ls=":")
        axes.set(title=_STREETS[variant], xlabel=name)
    return figure


def draw_layers(axes: Axes, rows: pd.DataFrame, probe: str) -> None:
    """One experiment under one metric. Controls that have no layers are level lines."""
    rows = with_rivals(rows, probe)
    for place, features in enumerate(rows["features"].unique()):
        name, colour = look(features)
        layers = select(rows, analysis="probe_layers", features=features)
        level = select(rows, analysis="probes", features=features)
        if len(layers) > 1:
            layer_line(axes, layers, name, colour)
        elif len(level):
            # Each has its dashes in the others' gaps, so that equal scores all show.
            dashes = 3 * place, (3, 6)
            axes.axhline(level["value"].item(), color=colour, ls=dashes, lw=1.5, label=name)
            axes.axhspan(level["low"].item(), level["high"].item(), color=colour, alpha=0.15, lw=0)
    axes.set(ylabel=METRIC_NAMES[rows["metric"].iloc[0]], ylim=(-0.08, 1.04))
