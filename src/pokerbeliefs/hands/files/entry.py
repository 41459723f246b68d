"""One hand of a file, found but not yet parsed."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from pokerbeliefs.core.errors import InputError

MOST_CHARACTERS = 2**20
"""In one hand. A file is read this much at a time."""

OTHER_GAME = {"variant": "of other games"}


class Entry(NamedTuple):
    file: str
    key: str | None
    """What the file calls the hand, unless it is the only one and has no name."""
    fields: Callable[[], dict[str, Any]]
    """As PHH has them. It raises `InputError` if they cannot be read."""

    @property
    def source(self) -> str:
        return self.file if self.key is None else f"{self.file} [{self.key}]"


def whole_hands(blocks: Iterable[str], start: re.Pattern[str]) -> Iterator[list[str]]:
    """For each block of a text, the pieces that end in it. A piece begins where `start` matches.

    >>> list(whole_hands(["x\\n#1 a", "b\\n#2\\n", "#3"], re.compile("^#", re.M)))
    [['x\\n'], ['#1 ab\\n'], ['#2\\n', '#3']]
    """
    rest = ""
    for block, following in pairwise(chain(blocks, [""])):
        text = rest + block
        cuts = [match.start() for match in start.finditer(text, 1)]
        *pieces, rest = (text[a:b] for a, b in pairwise([0, *cuts, len(text)]))
        if len(rest) > MOST_CHARACTERS:
            raise InputError(f"a hand is over the limit of {MOST_CHARACTERS:,} characters")
        yield pieces if following else [*pieces, rest]
