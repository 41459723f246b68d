"""Summaries of a range, which is a distribution over the 1,326 holdings."""

import numpy as np
from scipy import sparse

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.random import uniform
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import BOARD_SIZE, CARD_NAMES, RANKS, SUITS, card_bit, draw_card
from pokerbeliefs.poker.equity import shares_won
from pokerbeliefs.poker.equity_table import HOLDINGS, TOP_LEVEL

STRENGTH_CLASSES = ("weak", "medium", "strong")
WEAK, MEDIUM, STRONG = range(len(STRENGTH_CLASSES))
_CLASS_EDGES = (0.5, 0.8)

_GUIDE_STEPS = 2048

GRID_SIDE = len(RANKS)
HOLDING_NAMES = tuple(CARD_NAMES[high] + CARD_NAMES[low] for low, high in HOLDINGS.tolist())


def grid_cells(holdings: Array) -> Array:
    """Places on the usual 13 x 13 chart: aces first, pairs on the diagonal, suited above it."""
    ranks, suits = np.divmod(holdings.astype(int), len(SUITS))
    high, low = GRID_SIDE - 1 - ranks.max(axis=-1), GRID_SIDE - 1 - ranks.min(axis=-1)
    return np.where(suits[..., 0] == suits[..., 1], high * GRID_SIDE + low, low * GRID_SIDE + high)


_IN_CELL = np.eye(GRID_SIDE**2, dtype=np.float32)[grid_cells(HOLDINGS)]
_CELL_MEMBERS = sparse.csr_array(_IN_CELL.T)
GRID_PRIOR = _IN_CELL.mean(axis=0)
"""(169,) the probability of each cell in a random hand."""


def holding_numbers(cards: Array) -> Array:
    """The places in `HOLDINGS` of pairs of known cards (..., 2), in either order."""
    low, high = cards.min(axis=-1).astype(int), cards.max(axis=-1).astype(int)
    return high * (high - 1) // 2 + low


def possible_holdings(is_seen: Array) -> Array:
    """(rows, 1326): those with no card in the mask `is_seen` (rows, cards)."""
    return ~(is_seen[:, HOLDINGS[:, 0]] | is_seen[:, HOLDINGS[:, 1]])


def strong_log_odds(classes: Array) -> Array:
    """From `class_probabilities`: the log-odds of a strong holding against a weak one."""
    return np.log(classes[:, STRONG] / classes[:, WEAK])


def range_grid(ranges: Array) -> Array:
    """(rows, 169): the probability of each kind of starting hand."""
    cells = _CELL_MEMBERS @ ranges.reshape(-1, len(HOLDINGS)).T
    return cells.T.reshape(*ranges.shape[:-1], GRID_SIDE**2)


def range_strength(ranges: Array, levels: Array) -> Array:
    """(rows,): the mean equity against one random hand."""
    return (ranges * levels).sum(axis=-1) / TOP_LEVEL


@kernel
def holding_mask(holding: int) -> int:
    return card_bit(HOLDINGS[holding, 0]) | card_bit(HOLDINGS[holding, 1])


@kernel
def class_probabilities(ranges: Array, levels: Array) -> Array:
    """(rows, 3): the mass on the worst 50% of possible holdings, the next 30% and the best 20%.

    Holdings of one level are shared between two classes where an edge runs through them.
    """
    probabilities = np.zeros((len(ranges), len(STRENGTH_CLASSES)))
    edges = (0.0, *_CLASS_EDGES, 1.0)
    for row in range(len(ranges)):
        mass, width = np.zeros(TOP_LEVEL + 1), np.zeros(TOP_LEVEL + 1)
        for holding in range(len(HOLDINGS)):
            mass[levels[row, holding]] += ranges[row, holding]
            width[levels[row, holding]] += ranges[row, holding] > 0
        width /= width.sum()
        start = 0.0
        for level in np.nonzero(width)[0]:
            for class_ in range(len(STRENGTH_CLASSES)):
                overlap = min(start + width[level], edges[class_ + 1]) - max(start, edges[class_])
                probabilities[row, class_] += mass[level] * max(overlap, 0.0) / width[level]
            start += width[level]
    return probabilities


@kernel
def equity_against(hole: int, board: int, ranges: Array, rollouts: int, stream: Record) -> float:
    """Monte Carlo share of the pot against holdings drawn from ranges (opponents, holdings)."""
    cumulative, guide = np.empty(ranges.shape), np.empty((len(ranges), _GUIDE_STEPS), np.uint16)
    for rival in range(len(ranges)):
        _tabulate(ranges[rival], cumulative[rival], guide[rival])
    hands, done = np.empty((1 + len(ranges), rollouts), np.int64), 0
    while done < rollouts:
        taken, clash = hole | board, 0
        for rival in range(len(ranges)):
            share = uniform(stream)
            holding = int(guide[rival, int(share * _GUIDE_STEPS)])
            draw = share * cumulative[rival, -1]
            while cumulative[rival, holding] <= draw:
                holding += 1
            cards = holding_mask(holding)
            hands[1 + rival, done], clash, taken = cards, clash | (taken & cards), taken | cards
        if not clash:
            runout, hands[0, done] = board, hole
            for _ in range(BOARD_SIZE - count_bits(board)):
                runout |= card_bit(draw_card(stream, taken | runout))
            for player in range(len(hands)):
                hands[player, done] |= runout
            done += 1
    return shares_won(hands) / rollouts


@kernel
def _tabulate(masses: Array, cumulative: Array, guide: Array) -> None:
    """`guide` says where to start looking for each of some evenly spaced shares of the total."""
    total = 0.0
    for holding, mass in enumerate(masses):
        total += mass
        cumulative[holding] = total
    guide[:] = 0
    for holding in range(len(masses) - 1):
        # The first step beyond this holding, with a margin so that rounding cannot skip a holding.
        step = int(cumulative[holding] * (len(guide) / total) + 1.001)
        if step < len(guide):
            guide[step] = holding + 1
    highest = 0
    for step in range(len(guide)):
        highest = max(highest, guide[step])
        guide[step] = highest
