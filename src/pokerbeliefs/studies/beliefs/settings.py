"""Which hands the observer watches, and what is decoded."""

from pokerbeliefs.core.settings import Count
from pokerbeliefs.probes.settings import (
    LabelSettings,
    MatchSettings,
    OnePassSettings,
    SplitSizes,
    TargetList,
)


class BeliefSettings(LabelSettings):
    history_network: OnePassSettings
    hands: SplitSizes
    matched_histories: MatchSettings
    shard_size: Count
    targets: TargetList
    ceilings: bool


SECTIONS = {"beliefs": BeliefSettings}
