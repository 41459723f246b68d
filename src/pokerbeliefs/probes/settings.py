"""Settings of targets, of their rows and of fitting."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pokerbeliefs.core.settings import Count, NonNegative, Positive, Section, Seed

SiteName = Literal["paper", "decision"]
SPLITS = ("fit", "validation", "test")
TARGETS_OF_CARDS = (
    "hand_rank_4",
    "hand_rank_9",
    "action",
    "equity",
    "equity_preflop",
    "equity_postflop",
)
TARGETS_OF_POSTERIOR = (
    "range_strength",
    "range_log_odds",
    "range_classes",
    "range_169",
    "style",
    "equity_vs_ranges",
)
BUILT_IN_TARGETS = TARGETS_OF_CARDS + TARGETS_OF_POSTERIOR


def split_target(entry: str) -> tuple[Path | None, str]:
    """The file, if it is the user's own, and the name of a target such as `mine.py:flush_draw`."""
    file, _, name = entry.rpartition(":")
    return Path(file) if file else None, name


def check_target(entry: str) -> str:
    file, name = split_target(entry)
    if file is None and name not in BUILT_IN_TARGETS:
        raise ValueError(f"should be FILE.py:NAME or one of {', '.join(BUILT_IN_TARGETS)}")
    if file is not None and (name in BUILT_IN_TARGETS or not name.isidentifier()):
        raise ValueError(f"{name!r} should be a Python name that no built-in target has")
    if file is not None and not file.is_file():
        raise ValueError(f"{file} does not exist")
    return entry


def _check_names(entries: list[str]) -> list[str]:
    if len({split_target(entry)[1] for entry in entries}) < len(entries):
        raise ValueError("a target is listed twice")
    return entries


TargetList = Annotated[
    list[Annotated[str, AfterValidator(check_target)]], AfterValidator(_check_names)
]
Size = Annotated[Count, Field(ge=10)]


class SplitSizes(Section):
    fit: Size
    validation: Size
    test: Size


class LabelSettings(Section):
    """What a target's label function is given."""

    seed: Seed
    rollouts: Count


class CaseSettings(LabelSettings):
    targets: Annotated[TargetList, Field(min_length=1)]
    rows: SplitSizes


class OnePassSettings(Section):
    shipped: bool
    width: Count
    hidden_layers: Count
    batch_size: Count
    learning_rate: Positive


class MatchSettings(Section):
    seed: Seed
    hands: Size
    pairs: Size


class RowLimits(Section):
    fit: Count | None
    validation: Count | None
    test: Count | None


class SetSettings(LabelSettings):
    percentiles: Annotated[list[Annotated[Count, Field(le=100)]], Field(min_length=1)]
    most_rows: RowLimits


class Steps(Section):
    steps: Count


class MlpSteps(Steps):
    learning_rate: Positive
    weight_decays: Annotated[list[NonNegative], Field(min_length=1)]


class FitSettings(Section):
    seed: Seed
    hidden_width: Count
    hidden_layers: Count
    batch_size: Count
    linear: Steps
    mlp: MlpSteps


class ProbeSettings(Section):
    targets: dict[SiteName, TargetList]
    sets: SetSettings
    fitting: FitSettings
