"""Keeping what a showdown revealed out of the deal.

Some card rooms' records write a player's cards into the deal only if the hand was later shown.
Cards that can be seen then mean "will not fold". One hand cannot tell that it is so, so hands are
judged by their source: a file of many hands, or a folder of files that hold one each.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.poker.cards import NO_CARD, UNKNOWN
from pokerbeliefs.poker.events import DEAL_HOLE, MAX_SEATS

_ALL, _ONE, _OTHER = "all seats", "one seat", "other"
_FILE_AND_KEY = re.compile(r"(.*) \[.*\]", re.DOTALL)


class DealtCards:
    """Whose cards each source of hands has on record, whatever happened in the hand.

    All seats', if most of its hands show all. One seat's, if every hand shows just one, as a
    player's own history does. Otherwise nobody's.
    """

    def __init__(self, chunks: Iterable[Hands]) -> None:
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for hands in chunks:
            for source, shown in zip(sources_of(hands), _seats_shown(hands), strict=True):
                tallies[source][shown] += 1
        self._usual = {source: _usual(tally) for source, tally in tallies.items()}

    def are_suspect(self, hands: Hands) -> Array:
        """(hands,) which have cards in the deal that their source does not always give."""
        usual = np.array([self._usual[source] for source in sources_of(hands)], object)
        return (_seats_shown(hands) != usual) & dealt_face_up(hands).any(axis=1)

    def without_suspect(self, hands: Hands) -> Hands:
        """The hands with such deals face down. Shows stay where they were."""
        events = hands.events.copy()
        suspect = np.repeat(self.are_suspect(hands), np.diff(hands.offsets))
        deals = suspect & (events["kind"] == DEAL_HOLE)
        events["cards"][deals] = np.maximum(events["cards"][deals], UNKNOWN)
        return replace(hands, events=events)


def without_showdown_cards(hands: Hands) -> Hands:
    """Real hands as training and scoring may see them. Simulated ones are unchanged."""
    return DealtCards([hands]).without_suspect(hands) if any(hands.sources) else hands


def with_showdown_cards(hands: Hands) -> Hands:
    """The hands with every card on record written into the deal, as their players saw them."""
    events, to_deal = hands.events.copy(), replay(hands).outcomes["holes"].tolist()
    deals = np.flatnonzero(events["kind"] == DEAL_HOLE)
    for index, hand in zip(deals, np.searchsorted(hands.offsets, deals, "right") - 1, strict=True):
        cards, own = events["cards"][index], to_deal[hand][events["seat"][index]]
        cards[cards != NO_CARD] = [own.pop(0) for card in cards if card != NO_CARD]
    return replace(hands, events=events)


def _usual(tally: Counter[str]) -> str | None:
    if 2 * tally[_ALL] > tally.total():
        return _ALL
    return _ONE if tally[_ONE] == tally.total() else None


def sources_of(hands: Hands) -> list[str]:
    """Each hand's file of many hands, or its folder of files that hold one each."""
    names = (source or "" for source in hands.sources)
    return [
        many[1] if (many := _FILE_AND_KEY.fullmatch(name)) else name.rpartition(os.sep)[0]
        for name in names
    ]


def dealt_face_up(hands: Hands) -> Array:
    """(hands, MAX_SEATS): who has a known card in the deal."""
    events, known = hands.events, np.zeros((len(hands), MAX_SEATS), bool)
    face_up = np.flatnonzero(
        (events["kind"] == DEAL_HOLE) & (events["cards"] < UNKNOWN).any(axis=1)
    )
    known[np.searchsorted(hands.offsets, face_up, side="right") - 1, events["seat"][face_up]] = True
    return known


def _seats_shown(hands: Hands) -> Array:
    known = dealt_face_up(hands).sum(axis=1)
    return np.select([known == hands.players, known == 1], [_ALL, _ONE], _OTHER).astype(object)
