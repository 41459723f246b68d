"""Hands that pokerkit parses, as PHH fields.

Its parsers pass over lines that they do not match, and then make up folds and checks until the hand
is legal. So each hand is given to them alone, and what comes back is held against the text.
"""

import io
import re
import warnings
from contextlib import redirect_stderr
from functools import cache
from typing import Any

import pokerkit
import rtoml
from pokerkit import HandHistory, notation

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files.entry import OTHER_GAME
from pokerbeliefs.hands.files.stakes import Stakes

_HERO = re.compile(r"Dealt to (?P<player>.+) \[(?P<cards>[0-9TJQKAcdhs ,]+)\]")
_PATTERNS_ADDED = {
    "PokerStarsParser": {
        "ANTE_POSTING": re.compile(r"(?P<player>.+): posts the ante \D?(?P<ante>[0-9.]+)")
    },
    "FullTiltPokerParser": {"HOLE_DEALING": _HERO},
    "PartyPokerParser": {"HOLE_DEALING": _HERO},
}
_CHAT = re.compile(r'.* said, ".*')
_FORCED_BET = re.compile(r"\b(posts|antes?|straddles?)\b.*\d", re.IGNORECASE)
_SECOND_BOARD = re.compile(r"\*\*\* (SECOND \w+|(FLOP|TURN|RIVER) 2) \*\*\*")
_BETTING = re.compile(r"p\d+ (f|cc|cbr)\b")


def room_fields(parser_name: str, text: str) -> dict[str, Any]:
    parser = _room_parser(parser_name)
    lines = [line for line in text.splitlines() if line.strip() and not _CHAT.fullmatch(line)]
    text = "\n".join(lines) + "\n\n\n"
    if not parser.VARIANT.search(text):
        return OTHER_GAME
    if _SECOND_BOARD.search(text):
        raise InputError("it is run twice")
    names = tuple(seat["player"] for line in lines if (seat := parser.SEATS.search(line)))
    deeds = parser.FOLDING, parser.CHECKING_OR_CALLING, parser.COMPLETION_BETTING_OR_RAISING
    known = parser.ANTE_POSTING, parser.BLIND_OR_STRADDLE_POSTING, *deeds
    for line in (line for line in lines if _FORCED_BET.search(line)):
        is_forced = any(_FORCED_BET.search(line[len(n) :]) for n in names if line.startswith(n))
        if is_forced and not any(pattern.search(line) for pattern in known):
            raise InputError(f"pokerkit does not read the forced bet in {line!r}")

    history = _parsed(parser, text)
    written = sum(any(deed.search(line) for deed in deeds) for line in lines)
    if (parsed := sum(map(bool, map(_BETTING.match, history.actions)))) != written:
        raise InputError(
            f"it has {written} actions, and is legal only if {parsed - written} are added"
        )
    return rtoml.loads(history.dumps())


def acpc_fields(line: str, stakes: Stakes) -> dict[str, Any]:
    """Of one `STATE:` line."""
    if len(parts := line.split(":")) != 6:
        raise InputError("a STATE line should have six parts")
    if re.search(r"r(?!\d)", betting := parts[2]):
        return OTHER_GAME
    small, big, stack = stakes
    game = pokerkit.NoLimitTexasHoldem((), True, 0, (small, big), big)
    history = _parsed(notation.ACPCProtocolParser(game, stack), line)
    # Some logs give the result of an all-in as its mean over all boards.
    results = history.user_defined_fields["_results"]
    if betting.endswith("f") and list(list(history)[-1].payoffs) != results:
        raise InputError(f"its result does not follow from blinds of {small} and {big}")
    return rtoml.loads(history.dumps())


def _amount(text: str) -> Any:
    if re.search(r",\d\d?$", text):  # pokerkit would drop the comma.
        raise ValueError(f"the amount {text} has a decimal comma")
    return pokerkit.parse_value(text)


@cache
def _room_parser(name: str) -> Any:
    return type(name, (getattr(notation, name),), _PATTERNS_ADDED.get(name, {}))()


def _parsed(parser: Any, text: str) -> HandHistory:
    try:
        # It prints a traceback of its own. Our engine refuses what it only warns of.
        with redirect_stderr(io.StringIO()), warnings.catch_warnings(action="ignore"):
            (history,) = parser(text, parse_value=_amount, error_status=True)
    except (ValueError, LookupError, ArithmeticError, AssertionError) as error:
        cause = error.__context__ or error
        raise InputError(f"pokerkit cannot read it ({type(cause).__name__}: {cause})") from None
    return history
