"""Settings of the methods."""

from typing import Literal, Self

from pydantic import model_validator

from pokerbeliefs.core.settings import Count, Positive, Section, Seed

MapMethod = Literal["pca", "tsne", "umap"]


class Descent(Section):
    seed: Seed
    steps: Count
    batch_size: Count
    learning_rate: Positive


class AutoencoderFit(Descent):
    latents: Count
    active: Count

    @model_validator(mode="after")
    def _is_sparse(self) -> Self:
        if self.active > self.latents:
            raise ValueError("active must not exceed latents")
        return self
