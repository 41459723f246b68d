"""What a policy is asked, and what it must answer.

The simulator asks about one holding and one style at each turn. The observer asks about all of
them, which is what makes its posterior exact for any policy.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.poker.cards import BOARD_SIZE
from pokerbeliefs.poker.equity_table import TOP_LEVEL
from pokerbeliefs.poker.settings import AgentSettings
from pokerbeliefs.poker.situation import SITUATION_FIELDS

NO_ACTION = NO_SIZE = -1

TURN = np.dtype(
    [
        *SITUATION_FIELDS,
        ("board", "u1", BOARD_SIZE),
        ("kind", "i1"),  # What the player did, or NO_ACTION.
        ("size_bin", "i1"),  # The bin of a bet or raise, else NO_SIZE.
    ],
    align=True,
)
"""All that the whole table sees of one player's turn to bet."""


@dataclass(frozen=True, eq=False)
class Turns:
    """Players who are about to act, each with some holdings and styles that it might have."""

    situations: Array
    """(turns,) `TURN` records, with `NO_ACTION` yet."""
    levels: Array
    """(turns, holdings) equity against one random hand, from 0 to 255."""
    styles: Array
    """(turns, styles) records from `Policy.styles`."""
    cards: Array | None
    """Behind `holes`."""
    recall: Callable[[], Array]
    """Behind `history`, which is gathered only for a policy that reads it."""

    @property
    def holes(self) -> Array:
        """(turns, holdings, 2) the hole cards, in either order."""
        if self.cards is None:
            raise InputError("a policy that reads `holes` must set `sees_only_levels = False`")
        return self.cards

    @property
    def history(self) -> Array:
        """(turns, longest) the hand's earlier `TURN` records, and then any with `NO_ACTION`."""
        return self.recall()

    def __getitem__(self, which: Array) -> "Turns":
        cards = None if self.cards is None else self.cards[which]
        parts = self.situations[which], self.levels[which], self.styles[which], cards
        return Turns(*parts, lambda: self.recall()[which])

    def with_levels(self, levels: Array) -> "Turns":
        return replace(self, levels=np.clip(levels, 0, TOP_LEVEL).astype(np.uint8))


class Policy(ABC):
    """Gives weights (turns, holdings, styles, choices), in which any of the first three may be 1.

    What the rules forbid is dropped, and the rest is scaled to add up to one.
    """

    sees_only_levels = False
    """If so, the observer asks about each level once, and not about all 1,326 holdings."""

    def styles(self, settings: AgentSettings) -> Array:
        """Records of numbers. Each seat draws one for each hand, with equal chances."""
        return np.zeros(1, [("style", "f8")])

    @abstractmethod
    def kinds(self, turns: Turns) -> Array:
        """For a fold, a check or call, and a bet or raise."""

    @abstractmethod
    def sizes(self, turns: Turns) -> Array:
        """For each of `POT_FRACTIONS` and then all-in, given a bet or raise."""
