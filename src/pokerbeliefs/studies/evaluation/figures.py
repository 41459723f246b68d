"""How much of the card gap the model closes."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import gap_bars


def card_gap(metrics: pd.DataFrame) -> Figure:
    closed = select(metrics, dataset="simulated").query("metric.str.endswith('_gap_closed')")
    title = "Predicting a player's action: 0 sees no cards, and 1 knows the policy"
    return gap_bars(title, closed, "card gap closed")
