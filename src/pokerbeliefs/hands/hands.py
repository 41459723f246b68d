"""One columnar table for simulated and real hands alike."""

from dataclasses import dataclass, fields

import numpy as np

from pokerbeliefs.core.arrays import Array, offsets_of, spans

NO_STYLE = -1
MAX_ACTIONS = 1000


@dataclass(frozen=True, eq=False)
class Hands:
    """Hands of no-limit hold'em. Index with a slice, a mask or indices to get fewer.

    Chips are whole numbers. A hand played for cents has `decimals` 2 and counts cents.
    """

    events: Array
    """(events,) `EVENT` records, hand after hand."""
    offsets: Array
    """(hands + 1,) where each hand's events start."""
    setups: Array
    """(hands,) `SETUP` records."""
    decimals: Array
    """(hands,) int8."""
    finishing_stacks: Array
    """(hands, MAX_SEATS) in money as PHH writes it, not in chips. NaN where not known."""
    styles: Array
    """(hands, MAX_SEATS) each seat's index in the population of styles, or `NO_STYLE`."""
    sources: Array
    """(hands,) the file and key that a real hand came from, else None."""
    extras: Array
    """(hands,) other PHH fields as TOML text, or None. A simulated hand's say who played."""

    def __len__(self) -> int:
        return len(self.setups)

    def __getitem__(self, which: slice | Array) -> "Hands":
        starts, lengths = self.offsets[:-1][which], np.diff(self.offsets)[which]
        by_hand = [getattr(self, field.name)[which] for field in fields(self)[2:]]
        return Hands(self.events[spans(starts, lengths)], offsets_of(lengths), *by_hand)

    @property
    def players(self) -> Array:
        return self.setups["players"]

    @staticmethod
    def concatenate(parts: "list[Hands]") -> "Hands":
        columns = {
            field.name: np.concatenate([getattr(part, field.name) for part in parts])
            for field in fields(Hands)
        }
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return Hands(**columns | {"offsets": offsets_of(lengths)})
