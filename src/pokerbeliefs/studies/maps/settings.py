"""Which maps are drawn."""

from typing import Annotated, Literal

from pydantic import Field

from pokerbeliefs.core.settings import Count, Natural, Section, Seed
from pokerbeliefs.interpret.settings import MapMethod
from pokerbeliefs.probes.settings import SiteName


class MapSettings(Section):
    seed: Seed
    site: SiteName | Literal["authors"]
    methods: list[MapMethod]
    layers: Annotated[list[Natural], Field(min_length=1)] | None
    sizes: Annotated[list[Annotated[Count, Field(ge=100)]], Field(min_length=1)]


SECTIONS = {"maps": MapSettings}
