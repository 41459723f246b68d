"""What else an edit at one decision does to the model's predictions."""

from collections.abc import Iterator

import numpy as np
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array, spans
from pokerbeliefs.core.chances import total_variation
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import Row
from pokerbeliefs.interpret.cases import Cases
from pokerbeliefs.model.editing import read_shifted
from pokerbeliefs.model.encoding import prefixes_in_view
from pokerbeliefs.model.residual import Reading
from pokerbeliefs.model.vocabulary import BETTING


def side_effects(
    model: GPT2LMHeadModel, cases: Cases, which: Array, layer: int, shifts: Array
) -> Iterator[Row]:
    """Shift some cases' seat tokens, and let each hand go on as it was played.

    `prediction_shift` is the total variation from the unedited prediction: at the edited decision,
    and at the viewer's and the others' later ones. `stray_gain` is the probability that the edited
    decision loses to tokens other than actions.
    """
    decisions, encoding = cases.betting.decisions, cases.betting.encoding
    first, viewers = cases.rows[which], cases.viewers[which]
    counts = np.searchsorted(decisions["hand"], decisions["hand"][first], side="right") - first
    rows, case_of = spans(first, counts), np.repeat(np.arange(len(which)), counts)
    positions = encoding.positions[decisions["event"]]
    hands = prefixes_in_view(encoding, decisions[first + counts - 1], viewers)
    reading = Reading(hands, case_of, positions[rows])
    before, after = (
        np.exp(read_shifted(model, reading, layer, positions[first], dose * shifts))
        for dose in (0, 1)
    )

    is_edited, is_own = rows == first[case_of], decisions["seat"][rows] == viewers[case_of]
    moved, strayed = total_variation(before, after), (before - after)[:, BETTING].sum(axis=1)
    for variant, metric, mask, values in (
        ("edited", "stray_gain", is_edited, strayed),
        ("edited", "prediction_shift", is_edited, moved),
        ("later_own", "prediction_shift", ~is_edited & is_own, moved),
        ("later_others", "prediction_shift", ~is_edited & ~is_own, moved),
    ):
        if mask.any():
            bootstrap = Bootstrap(decisions["hand"][rows[mask]])
            estimate = bootstrap.estimate(bootstrap.means(values[mask]))
            yield {"variant": variant, "metric": metric} | estimate
