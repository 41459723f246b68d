"""A file's hands, with the numbers by which `--number` knows them. They count from 1."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files.contents import entries_in
from pokerbeliefs.hands.files.entry import Entry
from pokerbeliefs.hands.files.finding import find_files, printable
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.question import read_hand
from pokerbeliefs.hands.phh.writer import phh_fields
from pokerbeliefs.hands.phh_reader import Tally, read_with_numbers
from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.hands.who_played import with_notes

logger = logging.getLogger(__name__)


def find_hand(path: Path, number: int | None = None) -> Entry:
    """The only hand of a file or folder, or the one with this number."""
    if _is_stored(path):
        return _stored_entry(path, number)
    unread: list[str] = []
    found, count = None, 0
    for count, entry in enumerate(_entries(path, unread), start=1):
        found = entry
        if count == number:
            break
    if unread and not count:
        raise InputError("\n".join(unread))
    for reason in unread:
        logger.warning(reason)
    _require_one(path, number, count)
    return cast(Entry, found)


def read_numbered(path: Path, number: int | None = None) -> Iterator[tuple[Hands, Array]]:
    """Chunks of all the hands, or just the one with this number."""
    if _is_stored(path):
        yield from _stored(path, number)
    elif number or len(list(islice(_entries(path, []), 2))) < 2:
        yield read_hand(find_hand(path, number)), np.array([number or 1])
    else:
        yield from read_with_numbers([path], tally := Tally())
        if not tally.is_whole:
            logger.warning("%s: %s", path, tally)


def _entries(path: Path, unread: list[str]) -> Iterator[Entry]:
    for file in find_files([path]):
        yield from entries_in(
            file, lambda name, why: unread.append(f"{name} cannot be read: {why}")
        )


def _require_one(path: Path, number: int | None, count: int) -> None:
    if number is None and count > 1:
        raise InputError(f"{path} holds {count:,} hands: choose one with --number")
    if count < (number or 1):
        raise InputError(f"{path} has no hand {number or 1}: it holds {count:,}")


def _is_stored(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _stored_entry(file: Path, number: int | None) -> Entry:
    if number is None:
        _require_one(file, number, sum(map(len, read_in_chunks(file))))
    hand, _ = next(_stored(file, number or 1))
    return Entry(printable(file), str(number or 1), next(phh_fields(hand)).copy)


def _stored(file: Path, number: int | None) -> Iterator[tuple[Hands, Array]]:
    count = 0
    for hands in map(with_notes, read_in_chunks(file, most=number)):
        numbers = np.arange(count + 1, count + len(hands) + 1)
        count += len(hands)
        if number is None:
            yield hands, numbers
        elif count == number:
            yield hands[-1:], numbers[-1:]
    if number:
        _require_one(file, number, count)
