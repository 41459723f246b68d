"""Settings of probe sets and of fitting."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pokerbeliefs.core.settings import Count, NonNegative, Positive, Section, Seed

SiteName = Literal["paper", "decision"]
BUILT_IN_TARGETS = (
    "hand_rank_4",
    "hand_rank_9",
    "action",
    "equity",
    "equity_preflop",
    "equity_postflop",
)


def split_target(entry: str) -> tuple[Path | None, str]:
    """The file, if it is the user's own, and the name of a target such as `mine.py:flush_draw`."""
    file, _, name = entry.rpartition(":")
    return Path(file) if file else None, name


def _check_target(entry: str) -> str:
    file, name = split_target(entry)
    if file is None and name not in BUILT_IN_TARGETS:
        raise ValueError(f"should be FILE.py:NAME or one of {', '.join(BUILT_IN_TARGETS)}")
    if file is not None and (name in BUILT_IN_TARGETS or not name.isidentifier()):
        raise ValueError(f"{name!r} should be a Python name that no built-in target has")
    if file is not None and not file.is_file():
        raise ValueError(f"{file} does not exist")
    return entry


class RowLimits(Section):
    fit: Count | None
    validation: Count | None
    test: Count | None


class SetSettings(Section):
    seed: Seed
    percentiles: Annotated[list[Annotated[Count, Field(le=100)]], Field(min_length=1)]
    most_rows: RowLimits
    rollouts: Count


class Steps(Section):
    steps: Count


class Descent(Steps):
    learning_rate: Positive
    weight_decays: Annotated[list[NonNegative], Field(min_length=1)]


class FitSettings(Section):
    seed: Seed
    hidden_width: Count
    batch_size: Count
    linear: Steps
    mlp: Descent


class ProbeSettings(Section):
    targets: dict[SiteName, list[Annotated[str, AfterValidator(_check_target)]]]
    sets: SetSettings
    fitting: FitSettings
