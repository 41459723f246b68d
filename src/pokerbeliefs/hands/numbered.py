"""A file's hands, with the numbers by which `--number` knows them."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.files import read_fields
from pokerbeliefs.hands.phh.question import read_hand
from pokerbeliefs.hands.phh_reader import Tally, read_phh_in_chunks
from pokerbeliefs.hands.storage import read_in_chunks

logger = logging.getLogger(__name__)


def read_numbered(file: Path, number: int | None = None) -> Iterator[tuple[Hands, Array]]:
    """Chunks of a PHH or Parquet file's hands, or just one hand. Numbers count from 1."""
    if file.suffix.lower() == ".parquet":
        yield from _stored(file, number)
    elif number is not None or len(places := _places(file)) == 1:
        yield read_hand(file, number), np.array([number or 1])
    else:
        for hands in read_phh_in_chunks([file], tally := Tally()):
            yield hands, np.array([places[source] for source in hands.sources], int)
        if tally.read < len(places):
            logger.warning("%s: %s", file, tally)


def _places(file: Path) -> dict[str, int]:
    """Hands that are skipped or rejected keep their numbers."""
    return {source: place for place, (source, _) in enumerate(read_fields(file), start=1)}


def _stored(file: Path, number: int | None) -> Iterator[tuple[Hands, Array]]:
    count = 0
    for hands in read_in_chunks(file, most=number):
        numbers = np.arange(count + 1, count + len(hands) + 1)
        count += len(hands)
        if number is None:
            yield hands, numbers
        elif count == number:
            yield hands[-1:], numbers[-1:]
    if count < (number or 0):
        raise InputError(f"{file} has no hand {number}: it holds {count:,}")
