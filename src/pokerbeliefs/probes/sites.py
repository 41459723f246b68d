"""Where a probe looks: which decisions give rows, and what the model is shown for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.model.encoding import with_gaps
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import BOS, FIRST_CARD, FIRST_SIZE
from pokerbeliefs.poker.cards import NO_CARD
from pokerbeliefs.poker.events import EVENT_CARDS, MAX_SEATS
from pokerbeliefs.poker.table import BOARD_CARDS
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.settings import SiteName

PaperInput = Literal["cards", "hand", "gapped"]


@dataclass(frozen=True)
class Site:
    inputs: Callable[[Rows], Sequences]
    offers: Callable[[Array], Array]
    """Which of all the `DECISION` records of some hands may give a row."""
    pooled: bool
    """Whether the mean of all tokens is read, or else the last."""


def _every_decision(decisions: Array) -> Array:
    return np.ones(len(decisions), bool)


DECISION_SITE = Site(Rows.inputs, _every_decision, pooled=False)


def find_site(name: SiteName, paper_input: PaperInput) -> Site:
    if name == "decision":
        return DECISION_SITE
    return {
        "cards": Site(_cards_alone, _first_of_each_street, pooled=True),
        "hand": Site(lambda rows: rows.inputs(after_action=True), _last_of_first_seat, pooled=True),
        "gapped": Site(_action_behind_gap, _every_decision, pooled=True),
    }[paper_input]


def _first_of_each_street(decisions: Array) -> Array:
    """A player's cards do not change within a street, so later decisions would repeat the row."""
    key = (decisions["hand"] * MAX_SEATS + decisions["seat"]) * len(BOARD_CARDS)
    first = np.zeros(len(decisions), bool)
    first[np.unique(key + decisions["street"], return_index=True)[1]] = True
    return first


def _last_of_first_seat(decisions: Array) -> Array:
    own = np.flatnonzero(is_betting(decisions) & (decisions["seat"] == 0))
    last = np.zeros(len(decisions), bool)
    last[own[np.diff(decisions["hand"][own], append=-1) != 0]] = True
    return last


def _cards_alone(rows: Rows) -> Sequences:
    cards = np.hstack([rows.decisions["hole"], rows.decisions["board"]])
    tokens = np.insert(FIRST_CARD + cards, 0, BOS, axis=1).astype(np.uint8)
    dealt = tokens != FIRST_CARD + NO_CARD
    return Sequences(tokens[dealt], offsets_of(dealt.sum(axis=1)))


def _action_behind_gap(rows: Rows) -> Sequences:
    """The whole hand in the open view. The gap also takes the size or the cards shown."""
    hands, starts = rows.encoding.sequences[rows.decisions["hand"]], rows.positions() + 1
    stops = starts + 1
    for _ in range(EVENT_CARDS):
        following = hands.tokens.take(hands.offsets[:-1] + stops, mode="clip")
        stops += (stops < hands.lengths) & (following >= FIRST_SIZE)
    return with_gaps(hands, starts, stops, answered=False)
