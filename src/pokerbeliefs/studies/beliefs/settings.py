"""Which hands the observer watches, and what is decoded."""

from pokerbeliefs.core.settings import Count, Positive, Section
from pokerbeliefs.probes.settings import LabelSettings, MatchSettings, SplitSizes, TargetList


class HistoryNetworkSettings(Section):
    width: Count
    batch_size: Count
    learning_rate: Positive


class BeliefSettings(LabelSettings):
    history_network: HistoryNetworkSettings
    hands: SplitSizes
    matched_histories: MatchSettings
    shard_size: Count
    targets: TargetList


SECTIONS = {"beliefs": BeliefSettings}
