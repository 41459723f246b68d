"""Where a change travels."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import BLACK, look, panels

_CHANGES = {"own_card": "one hole card differs", "bet_size": "the last bet's size differs"}
_DONORS = {
    "trained": "patched from the other hand",
    "third_hand": f"control: {look('third_hand')[0]}",
}


def patching(metrics: pd.DataFrame) -> Figure:
    title = "Patching: how much of the KL to the other hand's prediction is closed"
    figure, grid = panels(title, len(_CHANGES), len(_DONORS), (4.0, 2.4))
    for (target, change), row in zip(_CHANGES.items(), grid, strict=True):
        for (features, donor), axes in zip(_DONORS.items(), row, strict=True):
            rows = select(metrics, target=target, features=features)
            cells = rows.pivot_table("value", "variant", "layer", sort=False)
            axes.imshow(cells, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
            for (part, layer), closed in np.ndenumerate(cells):
                style = {"color": "white" if abs(closed) > 0.6 else BLACK, "size": "small"}
                axes.text(layer, part, f"{closed:z.2f}", ha="center", va="center", **style)
            axes.set_yticks(range(len(cells)), [name.replace("_", " ") for name in cells.index])
            axes.set_xticks(range(cells.shape[1]))
            axes.set(title=f"{change}\n{donor}", xlabel="layer (0 is the embedding)")
    return figure
