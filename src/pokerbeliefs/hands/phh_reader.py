"""Files of hands in. Each hand is read, skipped as another variant, or rejected with its reason."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files.contents import entries_in
from pokerbeliefs.hands.files.finding import find_files
from pokerbeliefs.hands.files.stakes import Stakes
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.assembly import legal_hands
from pokerbeliefs.hands.phh.fields import NO_LIMIT_HOLDEM, ParsedHand, parse_hand

logger = logging.getLogger(__name__)

_CHUNK = 2000


@dataclass
class Tally:
    """What became of the hands in some files."""

    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: int = 0
    files_unread: int = 0

    def reject(self, source: str, error: InputError) -> None:
        self.rejected += 1
        logger.warning("Rejected %s: %s", source, error)

    def pass_over(self, file: str, reason: str) -> None:
        self.files_unread += 1
        logger.warning("Could not read %s: %s", file, reason)

    @property
    def is_whole(self) -> bool:
        return not (self.skipped or self.rejected or self.files_unread)

    def __str__(self) -> str:
        variants = ", ".join(f"{count} {name}" for name, count in sorted(self.skipped.items()))
        skipped = f"{self.skipped.total():,} skipped" + (f" ({variants})" if variants else "")
        unread = f"; {self.files_unread:,} files not read to their end" * bool(self.files_unread)
        return f"{self.read:,} hands read, {skipped}, {self.rejected:,} rejected{unread}"


def read_phh(*paths: Path | str, stakes: Stakes | None = None) -> Hands:
    """The legal no-limit hold'em hands in some files and folders, of any format that we read.

    What is left out is logged. `stakes` are for ACPC logs.
    """
    return Hands.concatenate(list(read_phh_in_chunks(map(Path, paths), Tally(), stakes)))


def read_phh_in_chunks(
    paths: Iterable[Path], tally: Tally, stakes: Stakes | None = None
) -> Iterator[Hands]:
    """The same hands as `read_phh`, a few thousand at a time, counted in `tally`."""
    return (hands for hands, _ in read_with_numbers(paths, tally, stakes))


def read_with_numbers(
    paths: Iterable[Path], tally: Tally, stakes: Stakes | None = None
) -> Iterator[tuple[Hands, Array]]:
    """With each one's place in the files, from 1. Hands that are left out keep theirs."""
    parsed = _parse_files(find_files(paths), tally, stakes)
    while chunk := dict(islice(parsed, _CHUNK)):
        hands, faults = legal_hands(each := list(chunk.values()))
        for index, error in faults.items():
            tally.reject(each[index].source, error)
        tally.read += len(hands)
        yield hands, np.delete(list(chunk), list(faults))
    if not tally.read:
        raise InputError(f"no hand could be used: {tally}")


def _parse_files(
    files: list[Path], tally: Tally, stakes: Stakes | None
) -> Iterator[tuple[int, ParsedHand]]:
    entries = (entry for file in files for entry in entries_in(file, tally.pass_over, stakes))
    for number, entry in enumerate(entries, start=1):
        try:
            fields = entry.fields()
            if fields.get("variant", NO_LIMIT_HOLDEM) == NO_LIMIT_HOLDEM:
                yield number, parse_hand(fields, entry.source)
            else:
                tally.skipped[str(fields["variant"])] += 1
        except InputError as error:
            tally.reject(entry.source, error)
