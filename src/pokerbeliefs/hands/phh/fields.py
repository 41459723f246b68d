"""One hand's PHH fields, checked for form and packed, so that the rest is done for many at once."""

import math
import struct
from typing import Any, NamedTuple

import rtoml

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import MAX_ACTIONS
from pokerbeliefs.hands.phh.notation import parse_action
from pokerbeliefs.poker.events import MAX_SEATS

NO_LIMIT_HOLDEM = "NT"
SEAT_FIELDS = ("antes", "blinds_or_straddles", "starting_stacks", "finishing_stacks")

_REQUIRED = {"variant", "antes", "blinds_or_straddles", "min_bet", "starting_stacks", "actions"}
_UNDERSTOOD = {*_REQUIRED, "ante_trimming_status", "finishing_stacks"}
_NUMBERS = {int, float}
_ZEROS, _UNKNOWN = [0] * MAX_SEATS, [math.nan] * MAX_SEATS
_pack = struct.Struct(f"={len(SEAT_FIELDS) * MAX_SEATS + 1}d").pack


class ActionError(InputError):
    """A fault in one entry of `actions`."""

    def __init__(self, index: int, text: object, reason: object) -> None:
        super().__init__(f"actions[{index}] = {text!r}: {reason}")


class ParsedHand(NamedTuple):
    source: str
    players: int
    trims_antes: bool
    money: bytes
    """Floats: each of `SEAT_FIELDS` for every seat, and then `min_bet`."""
    events: bytes
    """As `parse_action` gives them."""
    extras: str | None
    actions: list[str]

    def error_at(self, event: int, reason: str) -> ActionError:
        """The error for an event, under its place among the actions as they were written."""
        index = [index for index, text in enumerate(self.actions) if parse_action(text)][event]
        return ActionError(index, self.actions[index], reason)


def parse_hand(fields: dict[str, Any], source: str) -> ParsedHand:
    """Read a hand's fields. Whether its actions are legal is for the engine to say."""
    if not fields.keys() >= _REQUIRED:
        raise InputError(f"it lacks {', '.join(sorted(_REQUIRED - fields.keys()))}")
    stacks = _amounts(fields, "starting_stacks", MAX_SEATS)
    players = len(stacks)
    if players < 2 or not min(stacks) > 0:
        raise InputError("starting_stacks needs two or more stacks, all above zero")
    antes = _forced_bets(fields, "antes", players)
    blinds = _forced_bets(fields, "blinds_or_straddles", players)
    min_bet, trims_antes = fields["min_bet"], fields.get("ante_trimming_status", False)
    if type(min_bet) not in _NUMBERS or min_bet <= 0 or min(antes) < 0:
        raise InputError("min_bet must be an amount above zero, and no ante below it")
    if type(trims_antes) is not bool:
        raise InputError("ante_trimming_status must be true or false")
    finishing = _UNKNOWN
    if "finishing_stacks" in fields:
        finishing = _amounts(fields, "finishing_stacks", players) + _UNKNOWN[players:]
        if len(finishing) != MAX_SEATS:
            raise InputError(f"finishing_stacks must list {players} stacks")

    money = _pack(*antes, *blinds, *stacks, *_ZEROS[players:], *finishing, min_bet)
    others = {name: value for name, value in fields.items() if name not in _UNDERSTOOD}
    extras, actions = rtoml.dumps(others) if others else None, fields["actions"]
    return ParsedHand(source, players, trims_antes, money, _events(actions), extras, actions)


def _amounts(fields: dict[str, Any], name: str, most: int) -> list[float]:
    values = fields[name]
    if type(values) is not list or len(values) > most or not _NUMBERS.issuperset(map(type, values)):
        raise InputError(f"{name} must be a list of at most {most} amounts")
    return values


def _forced_bets(fields: dict[str, Any], name: str, players: int) -> list[float]:
    """For every seat. With two players PHH lists them in reverse."""
    amounts = _amounts(fields, name, players)
    amounts = amounts + _ZEROS[len(amounts) :]
    if players == 2:
        amounts[:2] = amounts[1], amounts[0]
    return amounts


def _events(texts: object) -> bytes:
    if type(texts) is not list or len(texts) > MAX_ACTIONS:
        raise InputError(f"actions must be a list of at most {MAX_ACTIONS} entries")
    if not {str}.issuperset(map(type, texts)):
        raise InputError("each of actions must be text")
    events: list[bytes] = []
    try:
        events.extend(map(parse_action, texts))
    except InputError as error:
        raise ActionError(len(events), texts[len(events)], error) from None
    return b"".join(events)
