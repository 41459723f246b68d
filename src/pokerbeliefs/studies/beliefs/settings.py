"""Which hands the observer watches, and what is decoded."""

from pokerbeliefs.core.settings import Count
from pokerbeliefs.probes.settings import LabelSettings, SplitSizes, TargetList


class BeliefSettings(LabelSettings):
    hands: SplitSizes
    shard_size: Count
    targets: TargetList


SECTIONS = {"beliefs": BeliefSettings}
