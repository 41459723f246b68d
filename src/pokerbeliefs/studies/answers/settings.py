"""How many hands the model is asked about, and its rival."""

from typing import Annotated

from pydantic import Field

from pokerbeliefs.core.settings import Count, Section, Seed, Share
from pokerbeliefs.probes.settings import OnePassSettings


class AnswerNetworkSettings(OnePassSettings):
    asked_share: Annotated[Share, Field(gt=0)]


class AnswerSettings(Section):
    seed: Seed
    hands: Count
    network: AnswerNetworkSettings


SECTIONS = {"answers": AnswerSettings}
