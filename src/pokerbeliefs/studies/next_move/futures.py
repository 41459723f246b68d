"""Matched pairs: one decision on the flop, with two holdings that call for the same move.

Both have the same equity level, which is all that the default agents see, so they raise as often
and by as much. But the turn card will move one's equity a long way, like a draw's, and the other's
little.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch

from pokerbeliefs.beliefs.observer import levels_on
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import total_variation
from pokerbeliefs.hands.card_oracle import equity_levels, own_turns, predict_from_cards
from pokerbeliefs.hands.turns import PublicPlay
from pokerbeliefs.model.encoding import hole_positions
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import FIRST_CARD
from pokerbeliefs.poker.cards import DECK_SIZE, HOLE_SIZE, card_bit, mask_of
from pokerbeliefs.poker.equity_table import (
    HOLDINGS,
    TOP_LEVEL,
    find_board,
    find_holding,
    load_equity_table,
)
from pokerbeliefs.poker.events import MAX_SEATS
from pokerbeliefs.poker.table import FLOP
from pokerbeliefs.probes.fitting import Problem, fit_at_best_layer
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.settings import SPLITS, FitSettings

LEAST_SPREAD_GAP = 0.05
"""Between the standard deviations of the two holdings' equities after the turn card."""
MOST_MOVE_GAP = 0.01
"""In total variation. Earlier play says a little about the style that depends on the holding."""


class FuturePairs(NamedTuple):
    rows: Rows
    draws: Sequences
    made_hands: Sequences


def pair_futures(betting: Rows, most: Mapping[str, int], seed: int) -> FuturePairs:
    """Each pair is a player's first decision on the flop, with two holdings of its real level."""
    street = betting.decisions["street"]
    players = np.column_stack([betting.decisions["hand"], betting.decisions["seat"], street])
    firsts = np.unique(players, axis=0, return_index=True)[1]
    on_flop = np.sort(firsts[street[firsts] == FLOP])
    rows = betting[on_flop]
    holdings, gaps = _extreme_holdings(
        rows.decisions, equity_levels(rows.decisions), *load_equity_table()
    )
    # Which of two cards comes first must say nothing.
    holes = np.random.default_rng(seed).permuted(HOLDINGS[holdings], axis=2)
    moves = [_ideal_moves(betting, on_flop, holes[:, side]) for side in range(2)]
    move_gaps = np.maximum(*(total_variation(*parts) for parts in zip(*moves, strict=True)))
    is_pair = (gaps >= LEAST_SPREAD_GAP) & (move_gaps <= MOST_MOVE_GAP)
    chosen = rows.sample(is_pair, most, seed)
    inputs, positions = rows[chosen].inputs(), hole_positions(rows.viewers[chosen])
    sides = (inputs.with_tokens(positions, FIRST_CARD + holes[chosen, side]) for side in range(2))
    return FuturePairs(rows[chosen], *sides)


def tell_apart(
    rows: Rows,
    differences: Mapping[str, Array],
    settings: FitSettings,
    device: torch.device | None = None,
) -> Iterator[MetricRow]:
    """How often a linear probe can say which of a pair is the draw. Chance is a half.

    Each of `differences` (layers, pairs, width) is the draw's features less the made hand's.
    """
    fit, validation, test = map(rows.of, SPLITS)
    is_reversed = np.random.default_rng(settings.seed).integers(2, size=len(rows))
    problem, bootstrap = Problem(is_reversed, 2, fit, validation, True), rows[test].bootstrap()
    accuracies = {}
    for name, difference in differences.items():
        layers = list(difference * (1 - 2 * is_reversed[:, None]))
        layer, probe = fit_at_best_layer(layers, problem, settings, device)
        (predicted,) = problem.predictions(probe.outputs([layers[layer]], test))
        accuracies[name] = bootstrap.means(predicted == is_reversed[test])
        key = MetricRow(features=name, probe="linear", layer=layer if len(layers) > 1 else None)
        yield key | bootstrap.estimate(accuracies[name], metric="accuracy")
        if name != "trained":
            gain = accuracies["trained"] - accuracies[name]
            yield key | bootstrap.estimate(gain, metric="accuracy_gain")


def _ideal_moves(betting: Rows, on_flop: Array, holes: Array) -> tuple[Array, Array]:
    """The chances of each kind and of each size there, had the player been dealt these cards."""
    decisions = betting.decisions[betting.decisions["street"] <= FLOP]
    players, own = (
        d["hand"] * MAX_SEATS + d["seat"] for d in (decisions, betting.decisions[on_flop])
    )
    held = np.empty((players.max() + 1, HOLE_SIZE), np.uint8)
    held[players], held[own] = decisions["hole"], holes
    decisions["hole"] = held[players]
    places = np.searchsorted(decisions["event"], betting.decisions["event"][on_flop])
    population = betting.population()
    turns = own_turns(PublicPlay(decisions), places, decisions[places], population)
    sizes = population.sizes(turns).mean(axis=(1, 2))
    return predict_from_cards(decisions, population)[places], sizes


@kernel
def _extreme_holdings(
    decisions: Array, own_levels: Array, boards: Array, table: Array
) -> tuple[Array, Array]:
    """The two holdings (rows, 2) at each level with the most and least spread, and the gap."""
    extremes, gaps = np.empty((len(decisions), 2), np.int64), np.empty(len(decisions))
    for row, decision in enumerate(decisions):
        board = mask_of(decision.board)
        levels = levels_on(board, boards, table)
        alike = np.nonzero(levels == own_levels[row])[0]
        spreads = _spreads(alike, board, boards, table)
        extremes[row, 0], extremes[row, 1] = alike[spreads.argmax()], alike[spreads.argmin()]
        gaps[row] = spreads.max() - spreads.min()
    return extremes, gaps


@kernel
def _spreads(holdings: Array, flop: int, boards: Array, table: Array) -> Array:
    """(holdings,) the standard deviation of equity over the turn card."""
    counts, sums, squares = np.zeros((3, len(holdings)))
    for card in range(DECK_SIZE):
        if not flop & card_bit(card):
            board_row, renaming = find_board(boards, flop | card_bit(card))
            for index, holding in enumerate(holdings):
                low, high = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
                if card != low and card != high:
                    equity = table[board_row, find_holding(low, high, renaming)] / TOP_LEVEL
                    counts[index] += 1
                    sums[index] += equity
                    squares[index] += equity * equity
    return np.sqrt(np.maximum(squares / counts - (sums / counts) ** 2, 0))
