"""Rows from stored hands, as the workflow's rules and notebooks read them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pokerbeliefs.beliefs.summaries import read_summaries
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.baselines import read_baseline
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.poker.settings import AgentSettings
from pokerbeliefs.probes.cases import Cases, cases_of
from pokerbeliefs.probes.rows import Rows, betting_rows, with_summaries
from pokerbeliefs.probes.settings import CaseSettings, split_target
from pokerbeliefs.probes.targets import find_target

Files = Mapping[str, Any]
"""Lists of files: hands under each split's name, summaries under `fit_summaries` and so on."""


def load_rows(
    files: Files,
    counts: Iterable[tuple[str, int]],
    context: int,
    agents: AgentSettings | None = None,
) -> Rows:
    """The betting rows of the first so many hands of each split, in each player's own view."""
    splits = {split: read_hands(*map(Path, files[split]), most=count) for split, count in counts}
    return betting_rows(splits, context, agents)


def load_observed_rows(
    files: Files, counts: Mapping[str, int], context: int, agents: AgentSettings
) -> Rows:
    """The same, from the seats in which the observer watched them."""
    stored = {split: read_summaries(*map(Path, files[f"{split}_summaries"])) for split in counts}
    return with_summaries(load_rows(files, counts.items(), context, agents), stored)


def load_cases(
    files: Files,
    settings: CaseSettings,
    observed: Mapping[str, int],
    context: int,
    agents: AgentSettings,
) -> Iterator[tuple[str, Cases]]:
    """Each target's name and cases. `files` also has the baseline's file, `public_history`."""

    @cache
    def own() -> tuple[Rows, Array]:
        baseline_logs = read_baseline(Path(files["public_history"]))
        return load_rows(files, settings.rows, context, agents), baseline_logs

    @cache
    def watched() -> Rows:
        if not observed:
            raise InputError("edits.targets: a target of the posterior needs studies.beliefs")
        return load_observed_rows(files, observed, context, agents)

    for entry in settings.targets:
        yield split_target(entry)[1], cases_of(find_target(entry), settings, own, watched)
