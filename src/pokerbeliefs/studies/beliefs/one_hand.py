"""One opponent's true and decoded range through one hand."""

import numpy as np
import pandas as pd

from pokerbeliefs.beliefs.ranges import GRID_PRIOR, GRID_SIDE, grid_cells
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.poker.events import BET_RAISE, MAX_SEATS
from pokerbeliefs.probes.rows import Rows

_MOST_STEPS = 4


def choose_opponent(rows: Rows) -> Array:
    """Places in `rows` that follow one opponent, picked by the play and not by how well it decodes.

    It is the first test opponent with four such decisions, or else as many as any has, who bet or
    raised in them if any such did.
    """
    decisions = rows.decisions
    table = pd.DataFrame(
        {
            "player": decisions["hand"] * MAX_SEATS + decisions["seat"],
            "raised": decisions["kind"] == BET_RAISE,
        }
    )[rows.splits == "test"]
    players = table.groupby("player").head(_MOST_STEPS).groupby("player")["raised"]
    merit = 2 * players.size() + players.apply(lambda raised: raised.iloc[:-1].any())
    return table.index[table["player"] == merit.idxmax()].to_numpy()[:_MOST_STEPS]


def range_table(rows: Rows, decoded: Array) -> pd.DataFrame:
    """A row for each step and cell, with probabilities as multiples of a random hand's."""
    inputs = rows.inputs().to_arrow().to_pylist()
    cells = np.arange(GRID_SIDE**2)
    return pd.concat(
        pd.DataFrame(
            {
                "step": step,
                "seat": rows.decisions["seat"][step],
                "street": rows.decisions["street"][step],
                "seen": to_text(inputs[step]),
                "cell": cells,
                "held": cells == grid_cells(rows.decisions["hole"][step]),
                "observer": rows.observed.grid[step] / GRID_PRIOR,
                "decoded": decoded[step] / GRID_PRIOR,
            }
        )
        for step in range(len(rows))
    )
