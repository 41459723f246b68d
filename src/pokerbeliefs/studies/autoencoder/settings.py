"""Which autoencoders are fitted."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from pokerbeliefs.core.settings import Count, Name, UserPath
from pokerbeliefs.interpret.settings import AutoencoderFit
from pokerbeliefs.probes.settings import SplitSizes


class AutoencoderSettings(AutoencoderFit):
    layers: Annotated[list[Count], Field(min_length=1)] | None
    hands: SplitSizes
    dictionaries: dict[Name, UserPath]
    top_hands: Count

    @model_validator(mode="after")
    def _dictionaries_fit(self) -> Self:
        if self.dictionaries and len(self.layers or ()) != 1:
            raise ValueError("with dictionaries, layers should name the one layer that they read")
        if missing := [path for path in self.dictionaries.values() if not path.exists()]:
            raise ValueError(f"the dictionary {missing[0]} does not exist")
        return self


SECTIONS = {"autoencoder": AutoencoderSettings}
