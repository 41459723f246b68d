"""Which autoencoders are fitted."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count
from pokerbeliefs.interpret.settings import AutoencoderFit
from pokerbeliefs.probes.settings import SplitSizes


class AutoencoderSettings(AutoencoderFit):
    layers: Annotated[list[Count], Field(min_length=1)] | None
    hands: SplitSizes
    top_hands: Count


SECTIONS = {"autoencoder": AutoencoderSettings}
