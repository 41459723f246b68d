"""Fitting a policy to real hands."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count, NonNegative, Positive, Section, Seed, Share
from pokerbeliefs.poker.settings import MOST_STYLES


class PolicyFitSettings(Section):
    seed: Seed
    width: Count
    teachers: Count
    steps: Count
    batch_size: Count
    learning_rate: Positive
    weight_decays: Annotated[list[NonNegative], Field(min_length=1)]
    most_styles: Annotated[Count, Field(le=MOST_STYLES)]


class RealPlaySettings(Section):
    seed: Seed
    held_out_share: Annotated[Share, Field(gt=0, lt=0.5)]
    most_hands: Count
    fitting: PolicyFitSettings


SECTIONS = {"real_play": RealPlaySettings}
