"""Opponents' ranges in a user's own hands: the model's answer beside the observer's posterior."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from pokerbeliefs.beliefs.observer import Observer, OnlyAModelWarning
from pokerbeliefs.beliefs.ranges import holding_numbers
from pokerbeliefs.choosing import Chooser, Players
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import cards_are_known
from pokerbeliefs.hands.showdown_cards import with_showdown_cards
from pokerbeliefs.hands.viewers import first_seats, natural_viewers
from pokerbeliefs.model.abilities import Ability, abilities
from pokerbeliefs.model.encoding import fits_context
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.poker.agents import draw_styles
from pokerbeliefs.poker.cards import UNKNOWN
from pokerbeliefs.poker.events import DEAL_BOARD, MAX_SEATS, NOBODY
from pokerbeliefs.probes.rows import Rows, betting_rows
from pokerbeliefs.studies.answers.moments import (
    Moments,
    model_answers,
    opponents_actions,
    true_ranges,
)

NOT_KNOWN = -1

_CHUNK_HANDS = 100


class Ranges(NamedTuple):
    """After each check, call, bet and raise of an opponent, in some hands."""

    rows: Rows
    numbers: Array
    """(rows,) of each row's hand in its file, from 1."""
    observer: Array
    """(rows, 1326)."""
    model: Array
    held: Array
    """(rows,) the place in `HOLDINGS` of the real cards, or `NOT_KNOWN`."""


class RangeReader:
    """Reads hands from `seat`, or else from each hand's first seat whose cards are known."""

    def __init__(self, chooser: Chooser, seat: int | None) -> None:
        self.chooser, self.seat = chooser, seat
        self.hands_read = 0
        self.left_out: Counter[str] = Counter()
        self._load_model = cache(load_model)

    def read(self, numbered: Iterable[tuple[Hands, Array]]) -> Iterator[Ranges]:
        """From chunks of hands, each with its hands' numbers."""
        for hands, numbers in numbered:
            players_of = map(cache(self.chooser.players), hands.extras)
            for players, run in groupby(enumerate(players_of), itemgetter(1)):
                places = np.array([place for place, _ in run])
                for some in np.split(places, range(_CHUNK_HANDS, len(places), _CHUNK_HANDS)):
                    yield from self._ranges(hands[some], numbers[some], players)
        if not self.hands_read:
            raise InputError(f"there is no range to give: {self}")

    def __str__(self) -> str:
        reasons = (f"{count:,} left out, as {why}" for why, count in self.left_out.items())
        return "; ".join([f"{self.hands_read:,} hands read", *reasons])

    def _ranges(self, hands: Hands, numbers: Array, players: Players) -> Iterator[Ranges]:
        folder = self.chooser.model(players, lambda each: Ability.QUESTIONS in abilities(each))
        model = self._load_model(folder)
        wanted = True if self.seat is None else np.arange(MAX_SEATS) == self.seat
        viewers = first_seats(natural_viewers(hands, wanted))
        rows = betting_rows({"file": with_showdown_cards(hands)})
        rows = opponents_actions(rows.seen_from(viewers[rows.decisions["hand"]]))
        usable = self._usable(hands, viewers, rows, model.config.max_position_embeddings)
        if not len(rows := rows[usable[rows.decisions["hand"]]]):
            return
        self.hands_read += int(usable.sum())
        self.chooser.announce(hands[usable], players, folder)
        with warnings.catch_warnings(action="ignore", category=OnlyAModelWarning):
            observer = Observer(hands, draw_styles(players.agents))
        is_known = cards_are_known(rows.decisions)
        yield Ranges(
            rows,
            numbers[rows.decisions["hand"]],
            observer=true_ranges(rows, observer)[1],
            model=np.exp(model_answers(model, Moments(rows, after_action=True))),
            held=np.where(is_known, holding_numbers(rows.decisions["hole"]), NOT_KNOWN),
        )

    def _usable(self, hands: Hands, viewers: Array, rows: Rows, context: int) -> Array:
        """(hands,). Each of the others is counted under its first fault."""
        events, each = hands.events, np.arange(len(hands))
        is_blank = (events["kind"] == DEAL_BOARD) & (events["cards"] == UNKNOWN).any(axis=1)
        whose = (
            "no player's cards are" if self.seat is None else f"p{self.seat + 1}'s cards are not"
        )
        faults = {
            f"{whose} on record, and the model answers from a seat that sees its own": viewers
            == NOBODY,
            "a board card is unknown": np.isin(each, each.repeat(np.diff(hands.offsets))[is_blank]),
            "it is too long for the model": ~fits_context(rows.encoding.sequences, context),
            "no opponent checks, calls or bets": ~np.isin(each, rows.decisions["hand"]),
        }
        usable = np.ones(len(hands), bool)
        for reason, has_it in faults.items():
            self.left_out += Counter({reason: int(np.sum(usable & has_it))})
            usable &= ~has_it
        return usable
