"""Pairs of hands that differ in the evidence on one player, and in nothing else.

The second hand of a pair is the first with its earlier streets' betting replaced by another real
hand's. That betting takes as many tokens, and leaves the same players, pot and stacks. So the
cards, the later play, each token's position and the player's situation are all the same.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokerbeliefs.core.arrays import Array, offsets_of, spans
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.poker.events import BET_RAISE, DEAL_HOLE, FOLD, MAX_SEATS, NOBODY
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.poker.table import PREFLOP, STREETS
from pokerbeliefs.probes.rows import LEAST_ROWS, Rows, betting_rows
from pokerbeliefs.probes.settings import MatchSettings

_MATCHED = ["street", "seat", "folded", "pot", "stack", "raised_last", "position"]


class MatchedHistories(NamedTuple):
    """A row for each pair on either side: a turn of the player, as the same opponent sees it."""

    first: Rows
    second: Rows
    shared_from: Array
    """(pairs,) the position from which both have the same tokens."""


def match_histories(
    game: GameSettings, settings: MatchSettings, context: int, turn: int = 1
) -> MatchedHistories:
    """Pairs from fresh hands, read at the player's first or second `turn` after the evidence."""
    hands, seed = simulate(game, settings.hands, settings.seed, "matched"), settings.seed
    betting = betting_rows({"test": hands}, context, game.agents)
    plays = _plays_before_each_street(betting.decisions, len(hands))
    entries = _entries(betting, turn).sample(
        frac=1, random_state=seed_sequence(seed, "matches").generate_state(1)
    )
    groups = entries.groupby(_MATCHED)
    donors = groups[["hand", "event"]].shift(1)
    entries = entries.assign(donor=donors["hand"], donor_event=donors["event"])
    # Every other one, so that no entry serves in two pairs.
    entries = entries[groups.cumcount() % 2 == 1].dropna().astype(int)
    differs = (
        plays[entries["hand"], entries["street"]] != plays[entries["donor"], entries["street"]]
    )
    is_player = np.arange(MAX_SEATS) == entries["seat"].to_numpy()[:, None]
    kept = np.flatnonzero(differs[is_player])[: settings.pairs]
    if len(kept) < LEAST_ROWS:
        raise InputError(f"beliefs.matched_histories.hands: they give only {len(kept)} pairs")
    entries = entries.iloc[kept]
    # A viewer who played both alike keeps cards that suit its play.
    viewers = (differs + 2 * is_player)[kept, : game.players].argmin(axis=1).astype(np.int8)

    first = betting[entries["read"].to_numpy()].seen_from(viewers)
    second = betting_rows({"test": _spliced(first, entries)}, agents=betting.agents)
    second = second[np.diff(second.decisions["hand"], append=-1) != 0].seen_from(viewers)
    return MatchedHistories(first, second, entries["position"].to_numpy())


def _entries(betting: Rows, turn: int) -> pd.DataFrame:
    """For each player and each street from the flop on, the state as its betting opens."""
    decisions = betting.decisions
    table = pd.DataFrame(
        {name: decisions[name] for name in ("hand", "street", "seat", "event", "pot")}
    )
    table = table.assign(
        stack=decisions["all_in_total"], position=betting.positions(), row=table.index
    )
    folds = pd.Series((decisions["kind"] == FOLD) << decisions["seat"].astype(int))
    raisers = table["seat"].where(decisions["kind"] == BET_RAISE)
    table["folded"] = folds.groupby(table["hand"]).cumsum() - folds
    table["raiser"] = (
        raisers.groupby(table["hand"]).ffill().groupby(table["hand"]).shift(1).fillna(NOBODY)
    )
    state = ["event", "pot", "stack", "position", "folded", "raiser"]
    table[state] = table.groupby(["hand", "street"])[state].transform("first")
    table["raised_last"] = table["raiser"] == table["seat"]
    table["read"] = table.groupby(["hand", "seat"])["row"].shift(1 - turn)
    return table[table["street"] > PREFLOP].drop_duplicates(["hand", "street", "seat"])


def _plays_before_each_street(decisions: Array, hands: int) -> Array:
    """(hands, streets, seats) numbers that are equal where a seat has done the same so far."""
    deeds = pd.DataFrame({n: decisions[n] for n in ("street", "kind", "size_bin", "to_call")})
    plays = np.zeros((hands, len(STREETS), MAX_SEATS), np.uint64)
    where = decisions["hand"], decisions["street"], decisions["seat"]
    np.add.at(plays, where, pd.util.hash_pandas_object(deeds, index=False).to_numpy())
    return plays.cumsum(axis=1) - plays


def _spliced(first: Rows, entries: pd.DataFrame) -> Hands:
    """The donor's events until the street opens, and then the first's as far as its row."""
    events, offsets = first.hands.events, first.hands.offsets
    own_starts, ends = offsets[entries["hand"]], first.decisions["event"] + 1
    starts = np.column_stack([offsets[entries["donor"]], entries["event"]])
    lengths = np.column_stack([entries["donor_event"], ends]) - starts
    spliced, own = (
        events[spans(starts.ravel(), lengths.ravel())],
        events[spans(own_starts, ends - own_starts)],
    )
    spliced["cards"][spliced["kind"] >= DEAL_HOLE] = own["cards"][own["kind"] >= DEAL_HOLE]
    whole = first.hands[entries["hand"].to_numpy()]
    return replace(whole, events=spliced, offsets=offsets_of(lengths.sum(axis=1)))
