"""Confusion matrices. Cells give counts, and are shaded by their share of the true class."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import PROBES, class_name, layer_name, look, panels, target_name

_MOST_LAYERS = 5


def by_percentile(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figure 1, above its control."""
    columns = sorted(details["percentile"].unique())
    title = "Hand rank from the embedding (layer 0): MLP probe, paper site"
    figure, grid = panels(title, 2, len(columns))
    for features, row in zip(("trained", "untrained"), grid, strict=True):
        for percentile, axes in zip(columns, row, strict=True):
            key = {"percentile": percentile, "features": features, "probe": "mlp", "layer": 0}
            score = value(metrics, analysis="probe_layers", dataset="simulated", **key)
            _matrix(axes, select(details, **key))
            axes.set_title(
                f"{look(features)[0]}, percentile {percentile}\nbalanced accuracy {score:.2f}"
            )
    return figure


def by_layer(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figure 6: a linear probe, then an MLP at each percentile."""
    last = details["layer"].max()
    layers = np.unique(np.linspace(0, last, _MOST_LAYERS).round().astype(int))
    percentiles = sorted(details["percentile"].unique())
    rows = [("linear", percentiles[-1]), *(("mlp", percentile) for percentile in percentiles)]
    title = f"Hand rank by layer, {details['site'].iloc[0]} site (scores: balanced accuracy)"
    figure, grid = panels(title, len(rows), len(layers))
    for (probe, percentile), row in zip(rows, grid, strict=True):
        for layer, axes in zip(layers, row, strict=True):
            key = {"percentile": percentile, "probe": probe, "layer": layer}
            _matrix(axes, select(details, features="trained", **key))
            scores = _beside_untrained(select(metrics, analysis="probe_layers", **key))
            axes.set_title(f"{layer_name(layer)}\n{scores}")
        row[0].set_ylabel(f"{PROBES[probe]}, percentile {percentile}\n\ntrue")
    return figure


def at_chosen_layers(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    """The paper's figure 5, for any target with classes and at each site."""
    sites, percentile = details["site"].unique(), details["percentile"].max()
    side = 1.9 + 0.33 * details["label"].nunique()
    name = target_name(details["target"].iloc[0]).capitalize()
    title = f"{name}, at the layer chosen on validation rows (scores: balanced accuracy)"
    figure, grid = panels(title, len(sites), len(PROBES), (side + 0.3, side))
    for site, row in zip(sites, grid, strict=True):
        for probe, axes in zip(PROBES, row, strict=True):
            key = {"site": site, "percentile": percentile, "probe": probe}
            cells = select(details, features="trained", chosen=True, **key)
            _matrix(axes, cells)
            scores = _beside_untrained(select(metrics, analysis="probes", **key))
            layer = layer_name(cells["layer"].iloc[0])
            axes.set_title(f"{site} site, {PROBES[probe]}, {layer}\n{scores}")
    return figure


def _beside_untrained(metrics: pd.DataFrame) -> str:
    trained, untrained = (
        value(metrics, dataset="simulated", features=name) for name in ("trained", "untrained")
    )
    return f"{trained:.2f} (untrained {untrained:.2f})"


def _matrix(axes: Axes, cells: pd.DataFrame) -> None:
    cells = select(cells, dataset="simulated")
    classes = list(map(class_name, cells["label"].unique()))
    counts = cells["count"].to_numpy().reshape(len(classes), len(classes))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (true, predicted), count in np.ndenumerate(counts):
        colour = "white" if shares[true, predicted] > 0.55 else "black"
        axes.text(predicted, true, count, ha="center", va="center", color=colour, size="small")
    places = range(len(classes))
    axes.set_xticks(places, classes, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(places, classes)
    axes.set(xlabel="predicted", ylabel="true")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.label_outer()
