"""Settings of the figures."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count, Positive, Section


class FigureSettings(Section):
    dpi: Annotated[Count, Field(ge=30, le=1200)]
    font_size: Annotated[Positive, Field(ge=4, le=24)]
    titles: bool
