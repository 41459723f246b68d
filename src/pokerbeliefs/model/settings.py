"""Settings of the network, its examples and its training."""

import sys
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from pokerbeliefs.core.project import expanded
from pokerbeliefs.core.settings import Count, NonNegative, Positive, Section, Seed, Share

_CARDS_IN_A_DECK = 52  # `poker.cards` would import numba, and the Snakefile reads this module.

BelowOne = Annotated[Share, Field(lt=1)]
Device = Literal["auto", "cpu", "cuda"]
Architecture = Literal["gpt2", "llama", "gpt_neox"]
ARCHITECTURES = get_args(Architecture)


class ModelSettings(Section):
    pretrained: Annotated[str, BeforeValidator(lambda name: str(expanded(name)))] | None
    architecture: Architecture
    layers: Count
    width: Count
    heads: Count
    mlp_width: Count
    context: Annotated[Count, Field(ge=64, le=8192)]
    activation: Literal["relu", "gelu", "gelu_new", "silu"]
    dropout: BelowOne
    tie_embeddings: bool
    embedding_std: Positive
    weight_std: Positive
    card_parts: bool
    card_code_std: NonNegative

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        if self.architecture != "gpt2" and self.width // self.heads % 8:
            raise ValueError("rotary positions need width / heads to be a multiple of 8")
        if (self.card_parts or self.card_code_std) and self.tie_embeddings:
            raise ValueError("card_parts and card_code_std need tie_embeddings: false")
        if self.card_code_std and self.width < _CARDS_IN_A_DECK:
            raise ValueError(f"card_code_std needs a width of {_CARDS_IN_A_DECK} or more")
        return self


class LossWeights(Section):
    action: Positive
    size: NonNegative
    dealt_card: NonNegative
    other: NonNegative
    infilled_hole_card: NonNegative
    asked_card: Positive


class QuestionSettings(Section):
    share: Share
    after_action: Share
    after_any_event: Share


class ExampleSettings(Section):
    seat_view_share: tuple[Share, Share]
    infill_share: Share
    infill_words: Count
    empty_gap_share: Share
    questions: QuestionSettings
    loss_weights: LossWeights
    batch_size: Count
    accumulation: Count
    length_window: Count
    shuffle_hands: Count
    epochs: Count
    most_steps: Count | None
    validation_share: Annotated[Share, Field(gt=0, le=0.5)]
    validation_hands: Count | None

    def steps(self, per_epoch: int) -> int:
        return min(per_epoch * self.epochs, self.most_steps or sys.maxsize)


def has_questions(examples: Mapping[str, Any]) -> bool:
    """Whether a model is ever asked, from `ExampleSettings` as a record of any age holds them."""
    questions = examples.get("questions", {})
    return bool(
        questions.get("share")
        and (questions["after_action"] or questions["after_any_event"])
        and any(examples["seat_view_share"])
        and examples["infill_share"] < 1
    )


class TrainerSettings(Section):
    optimizer: Literal["adamw", "muon"]
    learning_rate: Positive
    betas: tuple[BelowOne, BelowOne]
    epsilon: Positive
    weight_decay: NonNegative
    clip_norm: Positive | None
    warmup_share: Share
    decay_share: Share
    compile: bool
    checkpoint_every: Count
    validate_every: Count | None
    patience: Count | None


class Recipe(Section):
    """All that decides a trained model, besides its hands."""

    model: ModelSettings
    examples: ExampleSettings
    training: TrainerSettings
    seed: Seed
