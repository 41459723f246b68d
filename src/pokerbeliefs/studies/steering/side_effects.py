"""What else an edit at one decision does to the model's predictions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pokerbeliefs.core.arrays import Array, spans
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import total_variation
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.model.editing import read_shifted
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.model.vocabulary import BETTING
from pokerbeliefs.probes.rows import Rows


def side_effects(
    model: CausalModel, edited: Rows, layer: int, shifts: Array
) -> Iterator[MetricRow]:
    """Shift some rows' seat tokens, and let each hand go on as it was played.

    `prediction_shift` is the total variation from the unedited prediction: at the edited decision,
    and at the viewer's and the others' later ones. `stray_gain` is the probability that the edited
    decision loses to tokens other than actions.
    """
    hands = edited.history["hand"]
    counts = np.searchsorted(hands, hands[edited.index], side="right") - edited.index
    index, case_of = spans(edited.index, counts), np.repeat(np.arange(len(edited)), counts)
    index, case_of = (part[is_betting(edited.history[index])] for part in (index, case_of))
    rows = replace(edited, index=index, viewers=edited.viewers[case_of], summaries=None)
    is_last = np.diff(case_of, append=len(edited)) > 0
    points = ReadPoints(rows[is_last].inputs(), case_of, rows.positions())
    before, after = (
        np.exp(read_shifted(model, points, layer, edited.positions(), dose * shifts))
        for dose in (0, 1)
    )

    is_edited, is_own = index == edited.index[case_of], rows.at_own_turn
    moved, strayed = total_variation(before, after), (before - after)[:, BETTING].sum(axis=1)
    for variant, metric, mask, values in (
        ("edited", "stray_gain", is_edited, strayed),
        ("edited", "prediction_shift", is_edited, moved),
        ("later_own", "prediction_shift", ~is_edited & is_own, moved),
        ("later_others", "prediction_shift", ~is_edited & ~is_own, moved),
    ):
        if mask.any():
            bootstrap = rows[mask].bootstrap()
            yield bootstrap.estimate(bootstrap.means(values[mask]), variant=variant, metric=metric)
