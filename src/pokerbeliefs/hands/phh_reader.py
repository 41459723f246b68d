"""PHH files in. Every hand is read, skipped as another variant, or rejected with its reason."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.assembly import legal_hands
from pokerbeliefs.hands.phh.fields import NO_LIMIT_HOLDEM, ParsedHand, parse_hand
from pokerbeliefs.hands.phh.files import find_phh_files, read_fields

logger = logging.getLogger(__name__)

_CHUNK = 2000


@dataclass
class Tally:
    """What became of the hands in some files."""

    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: int = 0

    def reject(self, source: str, error: InputError) -> None:
        self.rejected += 1
        logger.warning("Rejected %s: %s", source, error)

    def __str__(self) -> str:
        variants = ", ".join(f"{count} {name}" for name, count in sorted(self.skipped.items()))
        skipped = f"{self.skipped.total():,} skipped" + (f" ({variants})" if variants else "")
        return f"{self.read:,} hands read, {skipped}, {self.rejected:,} rejected"


def read_phh(*paths: Path | str) -> Hands:
    """The legal no-limit hold'em hands in some files and folders. Rejections are logged."""
    return Hands.concatenate(list(read_phh_in_chunks(map(Path, paths), Tally())))


def read_phh_in_chunks(paths: Iterable[Path], tally: Tally) -> Iterator[Hands]:
    """The same hands as `read_phh`, a few thousand at a time, counted in `tally`."""
    parsed = _parse_files(find_phh_files(paths), tally)
    while chunk := list(islice(parsed, _CHUNK)):
        hands, faults = legal_hands(chunk)
        for source, error in faults:
            tally.reject(source, error)
        tally.read += len(hands)
        yield hands
    if not tally.read:
        raise InputError(f"no hand could be used: {tally}")


def _parse_files(files: list[Path], tally: Tally) -> Iterator[ParsedHand]:
    for file in files:
        for source, fields in read_fields(file):
            if fields.get("variant", NO_LIMIT_HOLDEM) != NO_LIMIT_HOLDEM:
                tally.skipped[str(fields["variant"])] += 1
                continue
            try:
                yield parse_hand(fields, source)
            except InputError as error:
                tally.reject(source, error)
