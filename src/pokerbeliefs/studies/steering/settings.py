"""The sizes of the edits. Their cases are set under `edits`."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Name, Positive, Section, UserFile
from pokerbeliefs.probes.settings import Size


class SteeringSettings(Section):
    doses: Annotated[list[Annotated[Positive, Field(le=100)]], Field(min_length=1, max_length=20)]
    tilt: Annotated[Positive, Field(le=50)]
    directions: dict[Name, dict[str, UserFile]]
    followed_rows: Size


SECTIONS = {"steering": SteeringSettings}
