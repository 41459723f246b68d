"""True and decoded beliefs of the toy processes."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.simplex import scored_title, three_simplices
from pokerbeliefs.report.style import BLACK, GREY, look, panels


def toy_beliefs(metrics: pd.DataFrame, details: pd.DataFrame) -> Figure:
    title = "Beliefs in two toy processes, decoded linearly on held-out sequences"
    figure, grid = panels(title, 2, 3, (3.2, 2.9))
    mess3 = select(metrics, dataset="mess3"), select(details, dataset="mess3")
    three_simplices(grid[0], *mess3, ("A", "B", "C"))
    grid[0, 0].set_title("Mess3: the true posterior")
    coins = select(details, dataset="two_coins")
    grid[1, 0].hist(select(coins, features="trained")["label_0"], 40, color=GREY)
    grid[1, 0].set(
        title="Two coins: the true posterior", xlabel="P(first coin)", ylabel="sequences"
    )
    for features, axes in zip(("trained", "untrained"), grid[1, 1:], strict=True):
        points, colour = select(coins, features=features), look(features)[1]
        axes.scatter("label_0", "decoded_0", 3, colour, data=points, lw=0, rasterized=True)
        axes.axline((0, 0), slope=1, color=BLACK, lw=0.7)
        axes.set_title(scored_title(select(metrics, dataset="two_coins"), features))
        axes.set(xlabel="true P(first coin)", ylabel="decoded", ylim=(-0.4, 1.4))
    return figure
