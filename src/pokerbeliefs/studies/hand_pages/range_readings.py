"""The charts of a hand page. Each is a distribution over the 169 starting hands."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pokerbeliefs.beliefs.observer import Beliefs
from pokerbeliefs.beliefs.ranges import possible_holdings, range_grid
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.poker.events import FOLD
from pokerbeliefs.studies.answers.moments import Moments, model_answers
from pokerbeliefs.studies.hand_pages.page_probes import PageProbes, grid_of_chart

_SIGNIFICANT_DIGITS = 4


def range_readings(
    model: CausalModel | None,
    probes: PageProbes,
    beliefs: Beliefs,
    moments: Moments,
    layers: Array,
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """The event, the probe's name and the charts, for each opponent's row who stays in the hand.

    `layers` (layers, rows, width) are read at those moments. `model` is asked, if there is one.
    """
    rows = moments.rows
    name = "range_after" if moments.after_action else "range_due"
    has_folded = moments.after_action & (rows.decisions["kind"] == FOLD)
    possible = possible_holdings(moments.seen)
    decoded = grid_of_chart(probes.read(name, layers), range_grid(possible) > 0)
    answers = None if model is None else np.exp(model_answers(model, moments)) * possible
    for row in np.flatnonzero(~rows.at_own_turn & ~has_folded):
        seat, event = int(rows.decisions["seat"][row]), int(rows.steps[row])
        event -= not moments.after_action
        reading = {
            "seat": seat,
            "observer": _significant(range_grid(beliefs.ranges[event, seat])),
            "decoded": _significant(decoded[row]),
        }
        if answers is not None:
            kept = answers[row].sum()
            reading["answer"] = _significant(range_grid(answers[row] / kept))
            reading["impossible"] = round(1 - float(kept), 4)
        yield event, name, reading


def _significant(probabilities: Array) -> list[float]:
    return [float(f"{probability:.{_SIGNIFICANT_DIGITS}g}") for probability in probabilities]
