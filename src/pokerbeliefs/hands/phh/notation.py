"""PHH's words for actions."""

import re
import struct
from decimal import Decimal
from functools import lru_cache

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.poker.cards import HOLE_SIZE, NO_CARD, format_cards, parse_cards
from pokerbeliefs.poker.events import (
    BET_RAISE,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    EVENT_CARDS,
    FOLD,
    KIND_NAMES,
    MAX_SEATS,
    NOBODY,
    SHOW_MUCK,
)

AS_DEALT = NO_CARD + 1
"""Stands for each card of `sm -` until the deal is looked up."""

_NO_CARDS = bytes([NO_CARD] * EVENT_CARDS)
_SEAT_OF_NAME = {f"p{seat + 1}": seat for seat in range(MAX_SEATS)}
_AMOUNT = re.compile(r"[0-9]+(\.[0-9]+)?")
_pack = struct.Struct(f"=dbb{EVENT_CARDS}s3x").pack


@lru_cache(maxsize=1 << 16)
def parse_action(text: str) -> bytes:
    """One entry of `actions` as the bytes of an `EVENT`, with money as a float in place of chips.

    Blank entries and commentary give no bytes.
    """
    match text.partition("#")[0].split():
        case ["d", "dh", player, cards]:
            return _pack(0, DEAL_HOLE, _seat(player), _cards(cards, HOLE_SIZE))
        case ["d", "db", cards]:
            return _pack(0, DEAL_BOARD, NOBODY, _cards(cards, EVENT_CARDS))
        case [player, "cbr", amount]:
            return _pack(_money(amount), BET_RAISE, _seat(player), _NO_CARDS)
        case [player, "f"]:
            return _pack(0, FOLD, _seat(player), _NO_CARDS)
        case [player, "cc"]:
            return _pack(0, CHECK_CALL, _seat(player), _NO_CARDS)
        case [player, "sm"]:
            return _pack(0, SHOW_MUCK, _seat(player), _NO_CARDS)
        case [player, "sm", "-"]:
            return _pack(0, SHOW_MUCK, _seat(player), bytes([AS_DEALT, AS_DEALT, NO_CARD]))
        case [player, "sm", cards]:
            return _pack(0, SHOW_MUCK, _seat(player), _cards(cards, HOLE_SIZE))
        case []:
            return b""
    raise InputError("this is not an action of no-limit hold'em")


@lru_cache(maxsize=1 << 16)
def format_action(chips: int, kind: int, seat: int, cards: bytes, decimals: int) -> str:
    word, player = KIND_NAMES[kind], f"p{seat + 1}"
    if kind == DEAL_HOLE:
        return f"d {word} {player} {format_cards(cards)}"
    if kind == DEAL_BOARD:
        return f"d {word} {format_cards(cards)}"
    if kind == BET_RAISE:
        return f"{player} {word} {Decimal(chips).scaleb(-decimals).normalize():f}"
    return f"{player} {word} {format_cards(cards)}".rstrip()


def _money(text: str) -> float:
    if not _AMOUNT.fullmatch(text):
        raise InputError("the amount should be written as in 1250 or 12.50")
    return float(text)


def _seat(player: str) -> int:
    if player not in _SEAT_OF_NAME:
        raise InputError(f"{player!r} is not a player from p1 to p{MAX_SEATS}")
    return _SEAT_OF_NAME[player]


def _cards(text: str, most: int) -> bytes:
    cards = bytes(parse_cards(text))
    if len(cards) > most:
        raise InputError(f"more than {most} cards")
    return cards + _NO_CARDS[len(cards) :]
