"""How heads are ablated and chosen."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count, Section, Seed, Share
from pokerbeliefs.probes.settings import SplitSizes


class CircuitSettings(Section):
    seed: Seed
    hands: SplitSizes
    keep: Annotated[Share, Field(gt=0, lt=1)]
    candidates: Count
    random_sets: Count


SECTIONS = {"circuits": CircuitSettings}
