"""The one kind of row: a step of a hand at which a player decides, as one seat sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pokerbeliefs.beliefs.belief import Belief, observed_belief
from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.summaries import Summaries, random_viewers, summarise_at
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.model.encoding import Encoding, action_tokens, encode, fits_context, in_view
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.poker.agents import Population, draw_styles
from pokerbeliefs.poker.events import MAX_SEATS
from pokerbeliefs.poker.settings import AgentSettings
from pokerbeliefs.probes.settings import LabelSettings

LEAST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Rows:
    """Index with a slice, a mask or indices to get fewer rows of the same hands."""

    hands: Hands
    """The splits' hands, one split after another."""
    hand_splits: Array
    hand_numbers: Array
    """(hands,) within the split."""
    encoding: Encoding
    history: Array
    """Every `DECISION` record of the hands."""
    agents: AgentSettings | None
    """Who played, if the observer may be asked."""
    index: Array
    """(rows,) into `history`."""
    viewers: Array
    summaries: Summaries | None = None
    """The observer's, if they were stored."""

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, which: slice | Array) -> "Rows":
        summaries = None if self.summaries is None else self.summaries[which]
        return replace(
            self, index=self.index[which], viewers=self.viewers[which], summaries=summaries
        )

    @cached_property
    def decisions(self) -> Array:
        return self.history.take(self.index)  # For records, many times faster than indexing.

    @cached_property
    def splits(self) -> Array:
        return self.hand_splits[self.decisions["hand"]]

    @property
    def observed(self) -> Summaries:
        if self.summaries is None:
            raise ValueError("these rows lack the observer's summaries: see `with_summaries`")
        return self.summaries

    @property
    def steps(self) -> Array:
        """How many events of its hand come before each row."""
        return self.decisions["event"] - self.hands.offsets[self.decisions["hand"]]

    @property
    def at_own_turn(self) -> Array:
        return self.decisions["seat"] == self.viewers

    @property
    def has_acted(self) -> Array:
        """Whether the player acted earlier in the hand. Until then, its range is the prior."""
        players = self.history["hand"] * MAX_SEATS + self.history["seat"]
        return ~np.isin(self.index, np.unique(players, return_index=True)[1])

    @property
    def places(self) -> Array:
        """Each row's number among all the betting decisions of its split."""
        splits = self.hand_splits[self.history["hand"]]
        return (pd.Series(is_betting(self.history)).groupby(splits).cumsum() - 1).to_numpy()[
            self.index
        ]

    def keys(self) -> pd.DataFrame:
        key = {"split": self.splits, "hand": self.hand_numbers[self.decisions["hand"]]}
        key |= {"step": self.steps, "viewer": self.viewers}
        return pd.DataFrame(key | {name: self.decisions[name] for name in ("seat", "street")})

    def of(self, split: str) -> Array:
        return np.flatnonzero(self.splits == split)

    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.decisions["hand"])

    def seen_from(self, viewers: Array) -> "Rows":
        return replace(self, viewers=viewers, summaries=None)

    def from_random_seats(self, seed: int, first: int = 0) -> "Rows":
        """Each hand from one seat. `first` numbers the first, if they are part of a series."""
        return self.seen_from(
            random_viewers(self.hands.players, seed, first)[self.decisions["hand"]]
        )

    def sample(self, eligible: Array, most: Mapping[str, int], seed: int) -> Array:
        """Row numbers in order: from each split, up to `most` of the eligible, at random."""
        chosen = []
        for split, count in most.items():
            rows = np.flatnonzero(eligible & (self.splits == split))
            if len(rows) < LEAST_ROWS:
                raise InputError(
                    f"only {len(rows)} usable decisions in the {split} hands: add more"
                )
            generator = np.random.default_rng(seed_sequence(seed, f"{split} rows"))
            chosen.append(generator.permutation(rows)[:count])
        return np.sort(np.concatenate(chosen))

    def positions(self, after_action: bool = False) -> Array:
        """Of the player's seat token in the hand, or of the last token of its action."""
        further = action_tokens(self.decisions) if after_action else 0
        return self.encoding.positions[self.decisions["event"]] + further

    def inputs(self, after_action: bool = False) -> Sequences:
        """For each row, all that its viewer has seen as far as that position."""
        starts = self.encoding.sequences.offsets[self.decisions["hand"]]
        prefixes = self.encoding.sequences.pieces(starts, self.positions(after_action) + 1)
        return in_view(prefixes, self.viewers)

    def points(self, after_action: bool = False) -> ReadPoints:
        """The same positions, with one sequence for all the rows of a hand and viewer."""
        views, view_of_row = np.unique(
            self.decisions["hand"] * MAX_SEATS + self.viewers, return_inverse=True
        )
        positions, lengths = self.positions(after_action), np.zeros(len(views), np.int64)
        np.maximum.at(lengths, view_of_row, positions + 1)
        hands, seats = np.divmod(views, MAX_SEATS)
        prefixes = self.encoding.sequences.pieces(self.encoding.sequences.offsets[hands], lengths)
        return ReadPoints(in_view(prefixes, seats), view_of_row, positions)

    def public_history(self) -> Array:
        return public_history(self.history, self.index)

    def earlier_decisions(self) -> list[Array]:
        firsts = np.searchsorted(self.history["hand"], self.decisions["hand"])
        return [self.history[first:row] for first, row in zip(firsts, self.index, strict=True)]

    def population(self) -> Population:
        if self.agents is None:
            raise InputError("the posterior needs the agents that played: pass `agents`")
        return draw_styles(self.agents)

    def posterior(self, settings: LabelSettings) -> Belief:
        """What the observer, in the viewer's seat, believes of the player to act."""

        def watch() -> tuple[Summaries, Array]:
            needed, hand_of_row = np.unique(self.decisions["hand"], return_inverse=True)
            observer = Observer(self.hands[needed], self.population())
            moments = hand_of_row, self.steps, self.viewers, self.hand_numbers[needed]
            return summarise_at(observer, *moments, settings.rollouts, settings.seed)

        return observed_belief(watch, self.summaries)


def decision_rows(
    splits: Mapping[str, Hands], context: int | None = None, agents: AgentSettings | None = None
) -> Rows:
    """Every decision, shows included, in its player's view. Hands over `context` are left out."""
    hands, sizes = Hands.concatenate(list(splits.values())), list(map(len, splits.values()))
    played = replay(hands)
    encoding, history = encode(hands, played), played.decisions
    fits = fits_context(encoding.sequences, context or np.iinfo(int).max)
    index = np.flatnonzero(fits[history["hand"]])
    by_hand = np.repeat(list(splits), sizes), np.concatenate([np.arange(size) for size in sizes])
    return Rows(hands, *by_hand, encoding, history, agents, index, history["seat"][index])


def betting_rows(
    splits: Mapping[str, Hands], context: int | None = None, agents: AgentSettings | None = None
) -> Rows:
    """The same, for folds, checks, calls, bets and raises alone."""
    rows = decision_rows(splits, context, agents)
    return rows[is_betting(rows.decisions)]


def with_summaries(rows: Rows, by_split: Mapping[str, Summaries]) -> Rows:
    """Betting rows as the observer watched them, from what it stored for each split's hands."""
    counts = pd.Series(
        rows.hand_splits[rows.history["hand"][is_betting(rows.history)]]
    ).value_counts()
    if any(counts.get(split) != len(stored.viewer) for split, stored in by_split.items()):
        raise ValueError("the summaries are not of these hands")
    places = rows.places
    summaries = Summaries.concatenate([each[places[rows.of(s)]] for s, each in by_split.items()])
    return replace(rows, viewers=summaries.viewer, summaries=summaries)
