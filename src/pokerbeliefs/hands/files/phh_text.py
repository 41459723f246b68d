"""PHH's TOML, a block at a time. The contents, not the ending, say how many hands it holds."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import rtoml

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files.entry import Entry, whole_hands

SIGN = re.compile(r"^[ \t]*[\"']?(variant|actions)[\"']?[ \t]*=", re.MULTILINE)

_KEY_LINE = re.compile(
    r"""^[ \t]*\[[ \t]*([\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\][ \t]*(#.*)?\n(?!\s*\])""", re.MULTILINE
)


def phh_entries(blocks: Iterable[str], file: str) -> Iterator[Entry]:
    batches = filter(None, whole_hands(blocks, _KEY_LINE))
    first = next(batches)
    if not _KEY_LINE.match(first[0]) and SIGN.search(first[0]):
        yield from _whole_document("".join(chain(first, next(batches, []))), file)
        if next(batches, None):
            raise InputError("it has fields above its first [key] line")
        return
    for pieces in chain([first], batches):
        try:
            yield from _keyed(_parsed("".join(pieces)), file)
        except InputError:
            # One broken hand, or a key that is used twice, must not cost the others.
            for piece in pieces:
                if key := _KEY_LINE.match(piece):
                    yield Entry(file, key[1].strip("\"'"), partial(_only_hand, piece))
                else:
                    yield from _keyed(_parsed(piece), file)


def _whole_document(text: str, file: str) -> list[Entry]:
    document = _parsed(text)
    if all(isinstance(fields, dict) for fields in document.values()):
        return _keyed(document, file)
    if any(isinstance(fields, dict) and "actions" in fields for fields in document.values()):
        raise InputError("it has fields above its first [key] line")
    return [Entry(file, None, document.copy)]


def _keyed(document: dict[str, Any], file: str) -> list[Entry]:
    if not all(isinstance(fields, dict) for fields in document.values()):
        raise InputError("it has fields above its first [key] line")
    return [Entry(file, key, fields.copy) for key, fields in document.items()]


def _only_hand(text: str) -> dict[str, Any]:
    hand, *others = _parsed(text).values()
    if others:
        raise InputError("a dotted [key] line follows it that is not its own")
    return hand


def _parsed(text: str) -> dict[str, Any]:
    try:
        return rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        raise InputError(f"it is not TOML: {error}") from None
