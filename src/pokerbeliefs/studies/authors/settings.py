"""The sizes of the authors' three experiments."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count, Section
from pokerbeliefs.probes.settings import FitSettings, LabelSettings, SplitSizes


class AuthorsRows(Section):
    hand_rank_4: SplitSizes
    action: SplitSizes
    equity: SplitSizes


class AuthorsSettings(LabelSettings):
    rows: AuthorsRows
    wide_layers: Annotated[Count, Field(le=12)]
    fitting: FitSettings


SECTIONS = {"authors": AuthorsSettings}
