"""How subspaces are learned. Their cases are set under `edits`."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count
from pokerbeliefs.interpret.settings import Descent

TARGETS = ("equity_postflop", "range_strength")
"""Those of `edits.targets` that are swapped. The policy says what a swap of each should do."""


class InterchangeSettings(Descent):
    ranks: Annotated[list[Count], Field(min_length=1, max_length=10)]


SECTIONS = {"interchange": InterchangeSettings}
