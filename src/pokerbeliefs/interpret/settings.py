"""Settings of the maps, the edits, the lenses, the autoencoders and the hand pages."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pokerbeliefs.core.settings import Count, Natural, Positive, Section, Seed
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.settings import FitSettings, SetSettings, SiteName

MapMethod = Literal["pca", "tsne", "umap"]
EditTarget = Literal["equity_preflop", "equity_postflop", "range_strength"]
Size = Annotated[Count, Field(ge=10)]


class MapSettings(Section):
    seed: Seed
    site: SiteName
    methods: list[MapMethod]
    layers: Annotated[list[Natural], Field(min_length=1)] | None
    sizes: Annotated[list[Annotated[Count, Field(ge=100)]], Field(min_length=1)]


class SplitSizes(Section):
    fit: Size
    validation: Size
    test: Size


class CaseSettings(Section):
    seed: Seed
    targets: Annotated[list[EditTarget], Field(min_length=1)]
    rows: SplitSizes
    rollouts: Count


class SteeringSettings(Section):
    doses: Annotated[list[Annotated[Positive, Field(le=100)]], Field(min_length=1, max_length=20)]
    tilt: Annotated[Positive, Field(le=50)]
    followed_rows: Size


class PatchingSettings(Section):
    seed: Seed
    pairs: Size


class LensSettings(Section):
    seed: Seed
    hands: SplitSizes
    steps: Count
    batch_size: Count
    learning_rate: Positive


class AutoencoderSettings(Section):
    seed: Seed
    layers: Annotated[list[Count], Field(min_length=1)] | None
    hands: SplitSizes
    latents: Count
    active: Count
    steps: Count
    batch_size: Count
    learning_rate: Positive
    top_hands: Count

    @model_validator(mode="after")
    def _is_sparse(self) -> Self:
        if self.active > self.latents:
            raise ValueError("active must not exceed latents")
        return self


class ReaderHands(Section):
    fit: Size
    validation: Size


class PageSettings(Section):
    examples: Annotated[Natural, Field(le=99)]
    hands: ReaderHands


class ReaderRecipe(Section):
    """All that decides a model's readers."""

    game: GameSettings
    hand_seed: Seed
    hands: ReaderHands
    sets: SetSettings
    fitting: FitSettings
    lens: LensSettings
