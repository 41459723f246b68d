"""The model against the Bayesian observer."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import headline, value
from pokerbeliefs.report.simplex import three_simplices
from pokerbeliefs.report.style import (
    BLACK,
    draw_layers,
    gap_bars,
    legend_below,
    look,
    panels,
    target_name,
)
from pokerbeliefs.studies.beliefs.range_figure import ranges_through_a_hand
from pokerbeliefs.studies.beliefs.recipes_figure import beliefs_by_recipe

belief_hand = ranges_through_a_hand
belief_across_recipes = beliefs_by_recipe


def belief_behaviour(metrics: pd.DataFrame) -> Figure:
    title = "Predicting opponents: 0 is an observer that never updates, 1 the Bayesian one"
    return gap_bars(title, select(metrics, metric="belief_gap_closed"), "belief gap closed")


def belief_decoding(metrics: pd.DataFrame) -> Figure:
    title = "Beliefs decoded by linear probes, with controls and 95% intervals"
    return _by_layer(select(metrics, variant="natural"), title)


def belief_updates(metrics: pd.DataFrame) -> Figure:
    title = "The posterior less the prior, decoded by linear probes, with 95% intervals"
    return _by_layer(select(metrics, variant="less_prior"), title)


def _by_layer(metrics: pd.DataFrame, title: str) -> Figure:
    targets = metrics.groupby("target", sort=False)
    columns = min(max(len(targets), 1), 3)
    figure, grid = panels(
        title, max(-(-len(targets) // columns), 1), columns, (3, 2.6), sharey=True
    )
    for (target, rows), axes in zip(targets, grid.flat, strict=False):
        draw_layers(axes, headline(rows, "r2"), "linear")
        axes.set(title=target_name(target), xlabel="layer (0 is the embedding)")
    for unused in grid.flat[len(targets) :]:
        unused.remove()
    legend_below(figure)
    return figure


def belief_additivity(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    title = "Matched histories: the difference in the log-odds of a strong hand"
    readers = details.groupby("features", sort=False)
    figure, grid = panels(title, 2, 3, (3.1, 2.9))
    reach = 1.3 * details["label"].abs().quantile(0.995)
    for (features, points), axes in zip(readers, grid.flat, strict=False):
        name, colour = look(features)
        axes.scatter("label", "predicted", 4, colour, data=points, alpha=0.4, lw=0, rasterized=True)
        axes.axline((0, 0), slope=1, color=BLACK, lw=0.7)
        slope, r2 = (value(metrics, metric=m, features=features) for m in ("slope", "r2"))
        axes.set_title(f"{name}\nslope {slope:z.2f}, R² {r2:.2f}")
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
        axes.set(xlabel="true log likelihood ratio", ylabel="decoded difference")
    for unused in grid.flat[len(readers) :]:
        unused.remove()
    return figure


def belief_geometry(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    title = "An opponent's range as weak, medium or strong (colour: the observer's belief)"
    figure, grid = panels(title, 2, 3, (3.2, 2.8))
    three_simplices(
        grid[0], select(metrics, variant="natural"), details, ("weak", "medium", "strong")
    )
    for unused in grid[1]:
        unused.remove()
    axes = figure.add_subplot(grid[0, 0].get_gridspec()[1, :])
    components = select(metrics, analysis="belief_geometry")
    for place, (features, rows) in enumerate(components.groupby("features", sort=False)):
        name, colour = look(features)
        numbers = rows["unit"].astype(int) + 0.27 * (place - 1)
        axes.bar(numbers, rows["value"], 0.27, color=colour, label=name)
        axes.vlines(numbers, rows["low"], rows["high"], color=BLACK)
    axes.set(xlabel="principal component", ylabel="R² on test hands", ylim=(0, 1))
    axes.set_title(f"What explains the leading components of layer {components['layer'].iloc[0]}")
    axes.legend(ncols=3)
    return figure
