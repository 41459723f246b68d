"""Every figure by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.report import (
    belief_figures,
    confusion_figures,
    edit_figures,
    inner_figures,
    map_figures,
    range_figure,
    score_figures,
    simplex_figures,
    study_figures,
)
from pokerbeliefs.report.settings import FigureSettings
from pokerbeliefs.report.style import style_parameters

FIGURES: dict[str, Callable[..., Figure]] = {
    "hand_rank_confusion": confusion_figures.by_percentile,
    "hand_rank_by_layer": confusion_figures.by_layer,
    "hand_rank_by_layer_decision": confusion_figures.by_layer,
    "hand_rank_9_confusion": confusion_figures.at_chosen_layers,
    "action_confusion": confusion_figures.at_chosen_layers,
    "equity_scatter": score_figures.equity_scatter,
    "score_by_layer": score_figures.score_by_layer,
    "score_by_layer_paper": score_figures.score_by_layer,
    "hand_rank_tsne": map_figures.two_layers,
    "map_pca": partial(map_figures.map_grid, "PCA"),
    "map_tsne": partial(map_figures.map_grid, "t-SNE"),
    "map_umap": partial(map_figures.map_grid, "UMAP"),
    "training_curves": study_figures.training_curves,
    "score_across_runs": study_figures.across_runs,
    "score_over_training": study_figures.over_training,
    "belief_behaviour": belief_figures.behaviour,
    "belief_decoding": belief_figures.decoding,
    "belief_additivity": belief_figures.additivity,
    "belief_geometry": simplex_figures.geometry,
    "belief_hand": range_figure.ranges_through_a_hand,
    "steering": edit_figures.steering,
    "steering_by_price": edit_figures.steering_by_price,
    "erasure": edit_figures.erasure,
    "patching": edit_figures.patching,
    "lens": inner_figures.lens,
    "autoencoder": inner_figures.autoencoder,
    "toy_beliefs": simplex_figures.toy_beliefs,
}
"""Each takes `metrics`, `details` or both, as its rule in `figures.smk` supplies them."""


def save_figure(
    name: str, tables: dict[str, pd.DataFrame], settings: FigureSettings, files: list[Path]
) -> None:
    """Draw a figure, and save it in the format of each file's ending."""
    with mpl.rc_context(style_parameters(settings)):
        figure = FIGURES[name](**tables)
        for file in files:
            figure.savefig(file)
