"""What is stored of the observer's beliefs: a row a betting decision, from one seat a hand."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.lib.recfunctions import structured_to_unstructured

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import (
    class_probabilities,
    equity_against,
    range_grid,
    range_strength,
)
from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.random import below, new_stream, start_item
from pokerbeliefs.core.tables import TableFormat, from_column, to_column
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.poker.cards import mask_of
from pokerbeliefs.poker.events import FOLD

_FORMAT = TableFormat("belief-summaries", 2)
"""Version 1 has a further column, `classes_after`."""


@dataclass(frozen=True, eq=False)
class Summaries:
    """Beliefs about the player to act, just before the action. All have `rows` first."""

    viewer: Array
    kinds: Array
    """(rows, BETTING_KINDS) the observer's prediction."""
    kinds_from_prior: Array
    strength: Array
    classes: Array
    """(rows, 3) weak, medium and strong."""
    grid: Array
    """(rows, 169)."""
    traits: Array
    """(rows, traits) the posterior means, in standard deviations of the population."""
    equity_vs_ranges: Array
    """At the viewer's own decisions, its equity against the others' ranges. Elsewhere NaN."""

    def __getitem__(self, which: slice | Array) -> "Summaries":
        return Summaries(*(getattr(self, field.name)[which] for field in fields(self)))

    @staticmethod
    def concatenate(parts: "list[Summaries]") -> "Summaries":
        names = [field.name for field in fields(Summaries)]
        return Summaries(*(np.concatenate([getattr(p, name) for p in parts]) for name in names))


def random_viewers(players: Array, seed: int, first: int = 0) -> Array:
    """A seat for each hand from number `first` on, drawn without regard to the play."""
    stream, viewers = new_stream(seed, "viewers"), np.empty(len(players), np.int8)
    for hand, count in enumerate(players.tolist()):
        start_item(stream, first + hand)
        viewers[hand] = below(stream, count)
    return viewers


def summarise(observer: Observer, rollouts: int, seed: int, first: int = 0) -> Summaries:
    """Watch each hand from a random seat. `first` numbers the first hand, if this is a shard."""
    viewers = enumerate(random_viewers(observer.hands.players, seed, first).tolist())
    watch = _watcher(observer, rollouts, seed)
    return Summaries.concatenate([watch(hand, seat, first + hand)[0] for hand, seat in viewers])


def summarise_at(
    observer: Observer,
    hands: Array,
    steps: Array,
    viewers: Array,
    numbers: Array,
    rollouts: int,
    seed: int,
) -> tuple[Summaries, Array]:
    """Summaries and whole ranges at some betting decisions. `numbers` are the observer's hands'."""
    watch, parts, ranges = lru_cache(1)(_watcher(observer, rollouts, seed)), [], []
    order = np.lexsort((viewers, hands))
    for hand, step, viewer in np.column_stack([hands, steps, viewers])[order].tolist():
        summaries, own_ranges, own_steps = watch(hand, viewer, int(numbers[hand]))
        parts.append(summaries[own_steps == step])
        ranges.append(own_ranges[own_steps == step])
    return Summaries.concatenate(parts)[order.argsort()], np.concatenate(ranges)[order.argsort()]


def _watcher(
    observer: Observer, rollouts: int, seed: int
) -> Callable[[int, int, int], tuple[Summaries, Array, Array]]:
    """From a hand, a viewer and the hand's number to its decisions' summaries, ranges and steps."""
    traits = structured_to_unstructured(observer.population.styles, float)
    traits = (traits - traits.mean(axis=0)) / np.maximum(traits.std(axis=0), 1e-9)
    stream = new_stream(seed, "equity against ranges")

    def watch(hand: int, viewer: int, number: int) -> tuple[Summaries, Array, Array]:
        start_item(stream, number)
        return _summarise_hand(observer, hand, viewer, traits, rollouts, stream)

    return watch


def write_summaries(summaries: Summaries, path: Path) -> None:
    _FORMAT.write(pa.table({name: to_column(v) for name, v in vars(summaries).items()}), path)


def read_summaries(*paths: Path) -> Summaries:
    table = pa.concat_tables(_FORMAT.read(path) for path in paths)
    return Summaries(*(from_column(table[field.name]) for field in fields(Summaries)))


def _summarise_hand(
    observer: Observer, hand: int, viewer: int, traits: Array, rollouts: int, stream: Record
) -> tuple[Summaries, Array, Array]:
    beliefs = observer.watch(hand, viewer, with_styles=False)
    decisions = observer.decisions_of(hand)
    decisions = decisions[is_betting(decisions)]
    events, seats = decisions["event"] - observer.hands.offsets[hand], decisions["seat"]
    before, levels = beliefs.ranges[events - 1, seats], beliefs.levels[events]

    equity = np.full(len(decisions), np.nan)
    for row in np.flatnonzero(seats == viewer):
        rivals = np.arange(beliefs.ranges.shape[1]) != viewer
        rivals[seats[:row][decisions["kind"][:row] == FOLD]] = False
        cards = mask_of(decisions["hole"][row].copy()), mask_of(decisions["board"][row].copy())
        equity[row] = equity_against(
            *cards, beliefs.ranges[events[row] - 1, rivals], rollouts, stream
        )

    summaries = Summaries(
        viewer=np.full(len(decisions), viewer, np.int8),
        kinds=beliefs.kinds[events],
        kinds_from_prior=beliefs.kinds_from_prior[events],
        strength=range_strength(before, levels),
        classes=class_probabilities(before, levels),
        grid=range_grid(before),
        traits=beliefs.actor_styles[events] @ traits,
        equity_vs_ranges=equity,
    )
    return summaries, before, events
