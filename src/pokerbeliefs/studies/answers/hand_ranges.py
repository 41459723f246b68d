"""Opponents' ranges in a user's own hands: the model's answer beside the observer's posterior."""

import logging
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from transformers import GPT2LMHeadModel

from pokerbeliefs.beliefs.observer import Observer, OnlyAModelWarning
from pokerbeliefs.beliefs.ranges import holding_numbers
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.hands.showdown_cards import with_showdown_cards
from pokerbeliefs.hands.viewers import first_seats, known_seats
from pokerbeliefs.model.encoding import fits_context
from pokerbeliefs.poker.agents import draw_styles
from pokerbeliefs.poker.cards import UNKNOWN
from pokerbeliefs.poker.events import DEAL_BOARD, MAX_SEATS, NOBODY
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.rows import Rows, betting_rows
from pokerbeliefs.studies.answers.moments import (
    Moments,
    model_answers,
    opponents_actions,
    true_ranges,
)

logger = logging.getLogger(__name__)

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

    def __init__(self, model: GPT2LMHeadModel, game: GameSettings, seat: int | None) -> None:
        self.model, self.game, self.seat = model, game, seat
        self.hands_read = 0
        self.left_out: Counter[str] = Counter()
        self._cautions: set[str] = set()

    def read(self, numbered: Iterable[tuple[Hands, Array]]) -> Iterator[Ranges]:
        """From chunks of hands, each with its hands' numbers."""
        for hands, numbers in numbered:
            for start in range(0, len(hands), _CHUNK_HANDS):
                some = slice(start, start + _CHUNK_HANDS)
                yield from self._ranges(with_showdown_cards(hands[some]), numbers[some])
        if not self.hands_read:
            raise InputError(f"there is no range to give: {self}")

    def __str__(self) -> str:
        reasons = (f"{count:,} left out, as {why}" for why, count in self.left_out.items())
        return "; ".join([f"{self.hands_read:,} hands read", *reasons])

    def _ranges(self, hands: Hands, numbers: Array) -> Iterator[Ranges]:
        known = known_seats(hands)
        wanted = True if self.seat is None else np.arange(MAX_SEATS) == self.seat
        viewers = first_seats(known & wanted)
        rows = betting_rows({"file": hands})
        rows = opponents_actions(rows.seen_from(viewers[rows.decisions["hand"]]))
        usable = self._usable(hands, viewers, rows)
        if not len(rows := rows[usable[rows.decisions["hand"]]]):
            return
        self.hands_read += int(usable.sum())
        self._caution(hands[usable])
        with warnings.catch_warnings(action="ignore", category=OnlyAModelWarning):
            observer = Observer(hands, draw_styles(self.game.agents))
        hand, seat = rows.decisions["hand"], rows.decisions["seat"]
        yield Ranges(
            rows,
            numbers[hand],
            observer=true_ranges(rows, observer)[1],
            model=np.exp(model_answers(self.model, Moments(rows, after_action=True))),
            held=np.where(known[hand, seat], holding_numbers(rows.decisions["hole"]), NOT_KNOWN),
        )

    def _usable(self, hands: Hands, viewers: Array, rows: Rows) -> Array:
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
            "it is too long for the model": ~fits_context(
                rows.encoding.sequences, self.model.config.n_positions
            ),
            "no opponent checks, calls or bets": ~np.isin(each, rows.decisions["hand"]),
        }
        usable = np.ones(len(hands), bool)
        for reason, has_it in faults.items():
            self.left_out += Counter({reason: int(np.sum(usable & has_it))})
            usable &= ~has_it
        return usable

    def _caution(self, hands: Hands) -> None:
        players, depth = self.game.players, self.game.stack / self.game.big_blind
        depths = hands.setups["stacks"] / hands.setups["min_bet"][:, None]
        other_table = f"The model learned only tables of {players}: do not trust it at others."
        other_stacks = f"The model learned only stacks of {depth:g} big blinds, and these differ."
        other_players = (
            "The observer and the model take the players for our agents. For anyone else, these"
            " ranges are no true posterior."
        )
        cautions = {
            other_table: (hands.players != players).any(),
            other_stacks: ((depths > 0) & ~np.isclose(depths, depth)).any(),
            other_players: (hands.styles[:, 0] == NO_STYLE).any(),
        }
        for caution, applies in cautions.items():
            if applies and caution not in self._cautions:
                logger.warning(caution)
                self._cautions.add(caution)
