"""How the players in a set of hands play, in the statistics that poker players use."""

from collections.abc import Iterable

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, FOLD, MAX_SEATS
from pokerbeliefs.poker.table import PREFLOP


def play_statistics(chunks: Hands | Iterable[Hands]) -> list[MetricRow]:
    """VPIP and PFR as shares of players dealt in; flops and showdowns as shares of hands."""
    counts = np.concatenate([*map(_counts, [chunks] if isinstance(chunks, Hands) else chunks)])
    if not len(counts):
        return []
    bootstrap = Bootstrap(np.arange(len(counts)))
    hands, players, entered, raised, flops, showdowns = bootstrap.sums(counts).T
    statistics = {
        "vpip": entered / players,
        "pfr": raised / players,
        "flops_seen": flops / hands,
        "showdowns": showdowns / hands,
    }
    return [bootstrap.estimate(draws, metric=name) for name, draws in statistics.items()]


def _counts(hands: Hands) -> Array:
    """(hands, 6): one; the players dealt in, who entered and who raised; a flop; a showdown."""
    outcomes, decisions = replay(hands)
    preflop = decisions[is_betting(decisions) & (decisions["street"] == PREFLOP)]
    raises = preflop["kind"] == BET_RAISE
    calls = (preflop["kind"] == CHECK_CALL) & (preflop["to_call"] > 0)
    folds = np.bincount(decisions["hand"][decisions["kind"] == FOLD], minlength=len(hands))

    def players_among(chosen: Array) -> Array:
        did = np.zeros((len(hands), MAX_SEATS), bool)
        did[chosen["hand"], chosen["seat"]] = True
        return did.sum(axis=1)

    players = hands.players, players_among(preflop[raises | calls]), players_among(preflop[raises])
    endings = outcomes["street"] > PREFLOP, (folds < hands.players - 1) & outcomes["finished"]
    return np.column_stack([np.ones(len(hands)), *players, *endings]).astype(np.int8)
