"""What each unit is worth, what each head reads, and the set of heads that was kept."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.selection import value
from pokerbeliefs.report.style import BLACK, interval_reach, legend_below, look, titled_figure
from pokerbeliefs.studies.circuits.sources import SOURCES

_GAPS = {"card_gap": "card gap", "belief_gap": "belief gap"}
_TURNS = {"own_turn": "the viewer's turn", "opponents_turn": "an opponent's turn"}
_SOURCE_NAMES = (
    "deciding token",
    "viewer's cards",
    "rest of the deal",
    "board",
    "actor's actions",
    "others' actions",
)
_MOST_HEADS_NAMED = 48


def circuits(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    kept = select(metrics, metric="heads_kept").iloc[0]
    title = f"The units behind the two gaps: {kept['value']:.0f} of {kept['n']} heads are kept"
    figure = titled_figure(title, 11, 9.5)
    grid = figure.subplots(3, 2, height_ratios=(1, 1, 1.15))
    circuit = select(metrics, metric="in_circuit", value=1)
    for (gap, name), turn, column in zip(_GAPS.items(), _TURNS, grid.T, strict=True):
        _costs(column[0], select(metrics, metric=f"{gap}_lost"), circuit)
        column[0].set_title(f"Share of the closed {name} lost by one ablation\n(boxed: kept)")
        _attention(column[1], select(metrics, metric="attention_share", target=turn))
        column[1].set_title(f"Where each head attends at {_TURNS[turn]}\n(white 0, dark 1)")
        _sets(column[2], metrics, details, gap)
        column[2].set(title=f"Share of the closed {name} kept", xlabel="heads kept")
    legend_below(figure)
    return figure


def _costs(axes: Axes, rows: pd.DataFrame, circuit: pd.DataFrame) -> None:
    cells = rows.fillna({"unit": rows["unit"].max() + 1}).pivot_table("value", "layer", "unit")
    axes.imshow(cells, cmap="Oranges", vmin=0, vmax=1, aspect="auto")
    for (block, unit), lost in np.ndenumerate(cells):
        colour = "white" if lost > 0.6 else BLACK
        axes.text(unit, block, f"{lost:z.2f}", ha="center", va="center", color=colour, size="small")
    for head in circuit.itertuples():
        axes.add_patch(
            Rectangle((head.unit - 0.44, head.layer - 1.42), 0.88, 0.84, fill=False, ec=BLACK)
        )
    axes.set_xticks(range(cells.shape[1]), [*map(str, cells.columns[:-1]), "MLP"])
    axes.set_yticks(range(len(cells)), cells.index)
    axes.set(xlabel="head", ylabel="layer")


def _attention(axes: Axes, rows: pd.DataFrame) -> None:
    cells = rows.pivot_table("value", "variant", ["layer", "unit"]).loc[list(SOURCES)]
    axes.imshow(cells, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    names = [f"{layer}.{head}" for layer, head in cells.columns]
    every = -(-len(names) // _MOST_HEADS_NAMED)
    axes.set_xticks(range(0, len(names), every), names[::every], rotation=90)
    axes.set_yticks(range(len(cells)), _SOURCE_NAMES)
    axes.set_xlabel("layer.head")


def _sets(axes: Axes, metrics: pd.DataFrame, path: pd.DataFrame, gap: str) -> None:
    axes.plot(
        path["heads"],
        path[gap],
        ".-",
        color=look("trained")[1],
        alpha=0.4,
        label="pruning, on validation hands",
    )
    axes.axhline(path["keep"].iloc[0], color=BLACK, lw=0.7, ls=":")
    size, lowest = value(metrics, metric="heads_kept"), 0.0
    for shift, (features, row) in enumerate(
        select(metrics, metric=f"{gap}_kept").groupby("features", sort=False)
    ):
        name, colour = look(features, "the set kept")
        name = f"{name}, on test hands"
        axes.errorbar(
            size + 0.3 * shift, row["value"], interval_reach(row), fmt="o", color=colour, label=name
        )
        lowest = min(lowest, row["value"].item())
    axes.set_ylim(lowest - 0.1, 1.08)
