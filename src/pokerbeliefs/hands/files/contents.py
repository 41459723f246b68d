"""The hands in any file, whose format is told from its first lines."""

import logging
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn
from zipfile import BadZipFile

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files import phh_text
from pokerbeliefs.hands.files.entry import MOST_CHARACTERS, OTHER_GAME, Entry, whole_hands
from pokerbeliefs.hands.files.finding import printable, texts_in
from pokerbeliefs.hands.files.stakes import Stakes

logger = logging.getLogger(__name__)

_FIRST_LINES = {
    "PokerStarsParser": r"PokerStars [\w ]*?(?:Hand|Game) #(?P<key>\d+)",
    "FullTiltPokerParser": r"Full Tilt Poker Game #(?P<key>\d+)",
    "PartyPokerParser": r"Game #(?P<key>\d+) starts",
    "AbsolutePokerParser": r"Stage #(?P<key>\d+)",
    "OngameNetworkParser": r"\*{5} History for hand (?P<key>\S+)",
    "IPokerNetworkParser": r'[ \t]*<game gamecode="(?P<key>\d+)"',
}
"""How a hand starts, under the name of pokerkit's parser for it."""
# Files that are joined end to end keep their byte-order marks.
_ROOMS = {name: re.compile(f"^\ufeff?{line}", re.MULTILINE) for name, line in _FIRST_LINES.items()}
_IPOKER_OTHER_GAME = re.compile(r"<gametype>(?!Holdem NL)")
_ACPC = re.compile(r"^STATE:(?P<key>\d+):", re.MULTILINE)

OnUnread = Callable[[str, str], None]
"""Takes the name of a file that could not be read to its end, and the reason."""


def entries_in(file: Path, on_unread: OnUnread, stakes: Stakes | None = None) -> Iterator[Entry]:
    """In a fixed amount of memory. `stakes` are for ACPC logs."""
    with _reporting(printable(file), on_unread):
        for text in texts_in(file):
            with _reporting(text.name, on_unread), text.open() as stream:
                yield from _entries(
                    iter(partial(stream.read, MOST_CHARACTERS), ""), text.name, stakes
                )


@contextmanager
def _reporting(name: str, on_unread: OnUnread) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        on_unread(name, "it is not UTF-8 text")
    # zipfile raises RuntimeError for a password, or for a way of packing that it lacks.
    except (InputError, OSError, EOFError, BadZipFile, zlib.error, RuntimeError) as error:
        on_unread(name, str(error))


def _entries(blocks: Iterator[str], file: str, stakes: Stakes | None) -> Iterable[Entry]:
    head = next(blocks, "")
    blocks = chain([head], blocks)
    if phh_text.SIGN.search(head) or file.lower().endswith((".phh", ".phhs")):
        return phh_text.phh_entries(blocks, file) if head.strip() else _refuse("it is empty")
    if _ACPC.search(head):
        return _pieces(blocks, file, _ACPC, partial(_acpc_fields, stakes))
    for name, start in _ROOMS.items():
        if start.search(head):
            is_other = _IPOKER_OTHER_GAME.search(head)
            parse = (lambda _: OTHER_GAME) if is_other else partial(_room_fields, name)
            return _pieces(blocks, file, start, parse)
    return _refuse("it is not PHH, an ACPC log, or the text of a card room that we know")


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)


def _pieces(
    blocks: Iterable[str], file: str, start: re.Pattern[str], parse: Callable[[str], dict[str, Any]]
) -> Iterator[Entry]:
    for piece in chain.from_iterable(whole_hands(blocks, start)):
        if first_line := start.match(piece):
            yield Entry(file, first_line["key"], partial(parse, piece.lstrip("\ufeff \t")))


def _room_fields(parser_name: str, text: str) -> dict[str, Any]:
    from pokerbeliefs.hands.files.by_pokerkit import room_fields  # Slow to import.

    return room_fields(parser_name, text)


def _acpc_fields(stakes: Stakes | None, text: str) -> dict[str, Any]:
    from pokerbeliefs.hands.files.by_pokerkit import acpc_fields

    line = text.splitlines()[0].partition("#")[0].strip()
    if stakes is None:
        _say_once(stakes := Stakes.usual(line.rpartition(":")[2].count("|") + 1))
    return acpc_fields(line, stakes)


@cache
def _say_once(stakes: Stakes) -> None:
    logger.warning(
        "An ACPC log gives no stakes. It is read with blinds of %d and %d and stacks of %d: for"
        " others, use `pokerbeliefs import --stakes`",
        *stakes,
    )
