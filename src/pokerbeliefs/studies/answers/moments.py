"""The moments at which an opponent's cards are asked for, and the truth at those moments."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.asking import as_questions, as_showdowns, holding_log_probabilities
from pokerbeliefs.model.encoding import cards_seen
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, SHOW_MUCK
from pokerbeliefs.probes.rows import Rows


def opponents_actions(rows: Rows) -> Rows:
    """The checks, calls, bets and raises of players other than the viewer."""
    return rows[~rows.at_own_turn & np.isin(rows.decisions["kind"], (CHECK_CALL, BET_RAISE))]


def opponents_shows(rows: Rows) -> Rows:
    return rows[~rows.at_own_turn & (rows.decisions["kind"] == SHOW_MUCK)]


@dataclass(frozen=True, eq=False)
class Moments:
    """Just before or just after each row's event. The question is about that row's player."""

    rows: Rows
    after_action: bool

    @cached_property
    def prefixes(self) -> Sequences:
        """All that the viewer has seen."""
        inputs = self.rows.inputs(self.after_action)
        return inputs if self.after_action else inputs.without_last()

    @cached_property
    def seen(self) -> Array:
        """(rows, 52): the viewer's cards, the board, and any cards that have been shown."""
        return cards_seen(self.prefixes)


def model_answers(model: CausalModel, moments: Moments) -> Array:
    """Log probabilities (rows, 1326). Before a show, these are of the cards that will be shown."""
    decisions = moments.rows.decisions
    prompt = as_showdowns if (decisions["kind"] == SHOW_MUCK).all() else as_questions
    return holding_log_probabilities(model, prompt(moments.prefixes, decisions["seat"]))


def true_ranges(rows: Rows, observer: Observer) -> tuple[Array, Array, Array]:
    """The player's range before each row's event and after it, and each holding's equity level.

    All three are (rows, 1326). `observer` watches the rows' own hands.
    """
    before, after = np.empty((2, len(rows), len(HOLDINGS)), np.float32)
    levels = np.empty(before.shape, np.uint8)
    steps, seats = rows.steps, rows.decisions["seat"]
    views = list(zip(rows.decisions["hand"].tolist(), rows.viewers.tolist(), strict=True))
    for view, numbers in groupby(range(len(rows)), views.__getitem__):
        own = list(numbers)
        beliefs = observer.watch(*view, events=steps[own].max() + 1, with_styles=False)
        before[own] = beliefs.ranges[steps[own] - 1, seats[own]]
        after[own] = beliefs.ranges[steps[own], seats[own]]
        levels[own] = beliefs.levels[steps[own]]
    return before, after, levels
