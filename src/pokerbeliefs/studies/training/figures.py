"""Training, and scores across several runs or checkpoints."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import headline
from pokerbeliefs.report.style import (
    METRIC_NAMES,
    PALETTE,
    legend_below,
    look,
    panels,
    target_name,
)


def training_curves(details: pd.DataFrame) -> Figure:
    curves = {
        "training_loss": "training loss\n(on each step's mix of views)",
        "validation_loss": "validation loss\n(on the last step's mix)",
        "learning_rate": "learning rate",
    }
    figure, grid = panels("Training", 1, len(curves), (3.2, 2.8))
    for (run, history), colour in zip(details.groupby("run", sort=False), cycle(PALETTE)):
        for (column, title), axes in zip(curves.items(), grid[0], strict=True):
            axes.plot(history["step"], history[column], ".-", color=colour, label=run)
            axes.set(title=title, xlabel="step")
        best = history.loc[history["validation_loss"].idxmin()]
        star = {"marker": "*", "color": "black", "zorder": 3, "label": "best checkpoint"}
        grid[0, 1].scatter(best["step"], best["validation_loss"], **star)
    grid[0, 0].set_ylabel("nats a weighted token")
    grid[0, 2].set_ylim(bottom=0)
    legend_below(figure)
    return figure


def score_across_runs(metrics: pd.DataFrame) -> Figure:
    scores = _scores(metrics)
    height = 1.2 + 0.25 * len(metrics[["model", "seed"]].drop_duplicates())
    title = "Scores across runs, with 95% intervals (linear probes, decision site)"
    figure, grid = panels(title, 1, len(scores), (2.4, height), sharey=True)
    for (name, rows), axes in zip(scores.items(), grid[0], strict=True):
        for features, group in rows.groupby("features", sort=False):
            runs = group["model"] + ", seed " + group["seed"].astype(str)
            label, colour = look(features)
            axes.plot(group["value"], runs, "o", color=colour, ms=4, label=label)
            axes.hlines(runs, group["low"], group["high"], color=colour)
        axes.set_title(name)
        axes.margins(y=0.2)
    grid[0, 0].yaxis.set_inverted(True)
    legend_below(figure)
    return figure


def score_over_training(metrics: pd.DataFrame) -> Figure:
    scores = _scores(metrics)
    title = "Scores over training, with 95% intervals (linear probes, decision site)"
    figure, grid = panels(title, 1, len(scores), (2.6, 2.8))
    for (name, rows), axes in zip(scores.items(), grid[0], strict=True):
        _draw_checkpoints(axes, rows)
        axes.set(title=name, xlabel="step")
    legend_below(figure)
    return figure


def _draw_checkpoints(axes: Axes, rows: pd.DataFrame) -> None:
    rows = rows.assign(
        run=rows["model"].str.partition("@")[0] + ", seed " + rows["seed"].astype(str)
    )
    for (run, own), colour in zip(rows.groupby("run"), cycle(PALETTE)):
        steps = select(own.dropna(subset="step"), features="trained").astype({"step": int})
        steps = steps.sort_values("step")
        axes.plot(steps["step"], steps["value"], "o-", color=colour, ms=4, label=run)
        axes.vlines(steps["step"], steps["low"], steps["high"], color=colour)
        for _, level in own[own["step"].isna()].iterrows():
            axes.axhline(level["value"], color=colour, lw=1, ls=_LEVELS[level["features"]][1])
    for label, dashes in _LEVELS.values():
        axes.plot([], [], color="black", lw=1, ls=dashes, label=label)


_LEVELS = {"trained": ("best checkpoint", "--"), "untrained": ("untrained model", ":")}


def _scores(metrics: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A panel's title and rows, for the card gap and for each probe target."""
    metrics = select(metrics, dataset="simulated")
    scores = {"card gap closed": select(metrics, metric="card_gap_closed", variant="all")}
    probes = select(metrics, analysis="probes", probe="linear")
    probes = probes[probes["variant"] != "less_prior"]
    for target, rows in probes[probes["features"].isin(_LEVELS)].groupby("target", sort=False):
        rows = headline(rows)
        scores[f"{target_name(target)}\n{METRIC_NAMES[rows['metric'].iloc[0]]}"] = rows
    return scores
