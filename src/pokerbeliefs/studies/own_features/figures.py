"""A user's features beside the model's layers."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.studies.probing.figures import scores_by_target


def own_features(metrics: pd.DataFrame) -> Figure:
    return scores_by_target(metrics, "Your features beside the model's, with 95% intervals")
