"""One opponent's range through one hand, on the 13 x 13 chart of starting hands."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from pokerbeliefs.report.style import RED, panels

_RANKS = "AKQJT98765432"
_STREETS = ("before the flop", "flop", "turn", "river")
_SCALE = 1 / 16, 16
_SOURCES = {"observer": "Bayesian observer", "decoded": "decoded from the model"}


def ranges_through_a_hand(details: pd.DataFrame) -> Figure:
    steps, side = details.groupby("step"), len(_RANKS)
    title = f"The range of p{details['seat'].iloc[0] + 1} before each of its later decisions"
    figure, grid = panels(title, len(steps), 3, (3.0, 2.7))
    told = 0
    for (_, cells), (story, *charts) in zip(steps, grid, strict=True):
        words = cells["seen"].iloc[0].split()[1:]
        news = textwrap.fill(" ".join(words[told:]) + " ...", 34)
        told = len(words) - 1
        story.text(0, 0.5, news, va="center", family="monospace")
        story.set_title(_STREETS[cells["street"].iloc[0]], loc="left")
        story.set_axis_off()
        for (column, name), axes in zip(_SOURCES.items(), charts, strict=True):
            chart = cells[column].clip(*_SCALE).to_numpy().reshape(side, side)
            image = axes.imshow(chart, cmap="cividis", norm=LogNorm(*_SCALE))
            row, place = divmod(int(np.flatnonzero(cells["held"])[0]), side)
            axes.add_patch(Rectangle((place - 0.5, row - 0.5), 1, 1, fill=False, ec=RED, lw=2))
            axes.set_xticks(range(side), _RANKS)
            axes.set_yticks(range(side), _RANKS)
            axes.tick_params(length=0, labelsize="small")
            axes.set_title(name)
    bar = figure.colorbar(image, ax=grid[:, -1], shrink=0.6, aspect=30, extend="both")
    bar.set_ticks([1 / 16, 1 / 4, 1, 4, 16], labels=["1/16", "1/4", "1", "4", "16"])
    bar.set_label("chance, as a multiple of a random hand's")
    bar.minorticks_off()
    figure.supxlabel(
        "Suited hands are above the diagonal. The box marks the hand held.", size="medium"
    )
    return figure
