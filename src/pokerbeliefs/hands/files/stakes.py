"""The blinds and stacks of an ACPC log, which the log itself does not give."""

from typing import NamedTuple


class Stakes(NamedTuple):
    small_blind: int
    big_blind: int
    stack: int

    @staticmethod
    def usual(players: int) -> "Stakes":
        """The competition's for two players, and those of Pluribus's logs for more."""
        return Stakes(50, 100, 20_000 if players == 2 else 10_000)
