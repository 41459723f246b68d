"""The Bayesian observer: it sees one seat's view, knows the policy, and inverts it.

For each player it keeps the likelihood of that player's actions under every holding and style.
Players also block one another's cards. That is corrected pair by pair, which is exact when at
most two holdings are hidden, and otherwise ignores clashes between two third parties.
"""

import warnings
from typing import NamedTuple

import numpy as np

from pokerbeliefs.beliefs.ranges import holding_mask, possible_holdings
from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import kernel, summing_kernel
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.turns import PublicPlay, likelihoods
from pokerbeliefs.poker.agents import Population
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import DECK_SIZE, NO_CARD, UNKNOWN, mask_of
from pokerbeliefs.poker.equity_table import (
    HOLDINGS,
    find_board,
    find_holding,
    load_equity_table,
)
from pokerbeliefs.poker.events import (
    BET_RAISE,
    BETTING_KINDS,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    FOLD,
    SHOW_MUCK,
)
from pokerbeliefs.poker.policies.interface import Turns
from pokerbeliefs.poker.table import BOARD_CARDS

_HOLDINGS = len(HOLDINGS)
_HOLES = HOLDINGS.astype(np.uint8)


class OnlyAModelWarning(UserWarning):
    """The players are not our agents, so the observer's beliefs are no true posterior."""


class Beliefs(NamedTuple):
    """One seat's beliefs through one hand. Holdings are in the order of `HOLDINGS`."""

    ranges: Array
    """(events, players, holdings) the posterior after each event."""
    styles: Array
    """(events, players, styles) likewise, or of no events if `watch` was told to skip them."""
    levels: Array
    """(events, holdings) each holding's equity level on the board after each event."""
    kinds: Array
    """(events, BETTING_KINDS) the best prediction of each betting event, made before it."""
    kinds_from_prior: Array
    """(events, BETTING_KINDS) the prediction of an observer that never updates on actions."""
    joint: Array
    """(players, holdings, styles) the whole posterior after the last event watched."""
    actor_styles: Array
    """(events, styles) of the player to act, before each betting event."""


class _Street(NamedTuple):
    """The policy at one street's turns. Holdings that it cannot tell apart share a column."""

    columns: Array
    """(holdings,)."""
    kinds: Array
    """(turns, columns, styles, BETTING_KINDS)."""
    evidence: Array
    """(turns, columns, styles) the chance of what was done."""


class Observer:
    """Watches any hand of `hands`, taking the players for agents drawn from `population`."""

    def __init__(self, hands: Hands, population: Population) -> None:
        if (hands.styles[:, 0] == NO_STYLE).any():
            message = "real players do not follow a known policy: these beliefs only model them"
            warnings.warn(message, OnlyAModelWarning, stacklevel=2)
        self.hands, self.population = hands, population
        self.outcomes, self.decisions = replay(hands)
        self._first_decision = np.searchsorted(self.decisions["hand"], np.arange(len(hands) + 1))
        self._betting = self.decisions[is_betting(self.decisions)]
        self._betting_events = self._betting["event"].copy()
        self._play = PublicPlay(self._betting)

    def decisions_of(self, hand: int) -> Array:
        return self.decisions[self._first_decision[hand] : self._first_decision[hand + 1]]

    def watch(
        self, hand: int, seat: int, events: int | None = None, *, with_styles: bool = True
    ) -> Beliefs:
        """Beliefs from `seat` over a hand, or over its first `events`."""
        players, styles = int(self.hands.players[hand]), len(self.population)
        if not 0 <= seat < players:
            raise InputError(f"hand {hand} has no seat {seat}: seats count from 0 to {players - 1}")
        watched = self.hands.events[self.hands.offsets[hand] : self.hands.offsets[hand + 1]][
            :events
        ]
        if (watched["cards"][watched["kind"] == DEAL_BOARD] == UNKNOWN).any():
            raise InputError(f"hand {hand} has an unknown board card, which the observer must see")
        beliefs = Beliefs(
            ranges=np.empty((len(watched), players, _HOLDINGS), np.float32),
            styles=np.empty((len(watched) * with_styles, players, styles), np.float32),
            levels=np.empty((len(watched), _HOLDINGS), np.uint8),
            kinds=np.full((len(watched), BETTING_KINDS), np.nan),
            kinds_from_prior=np.full((len(watched), BETTING_KINDS), np.nan),
            joint=np.ones((players, _HOLDINGS, styles), np.float32),
            actor_styles=np.full((len(watched), styles), np.nan, np.float32),
        )
        # Each seat's likelihoods summed over styles, and zero where seen cards rule a holding out.
        masses = np.full((players, _HOLDINGS), float(styles))
        _reveal(masses, seat, mask_of(self.outcomes["holes"][hand, seat].copy()))
        first, start = self.hands.offsets[hand], 0
        rows = np.arange(*np.searchsorted(self._betting_events, [first, first + len(watched)]))
        for own in np.split(rows, np.flatnonzero(np.diff(self._betting["street"][rows])) + 1):
            is_last = not len(own) or own[-1] == rows[-1]
            stop = len(watched) if is_last else int(self._betting_events[own[-1]] - first) + 1
            _watch(watched[:stop], start, self._street(own), masses, *load_equity_table(), beliefs)
            start = stop
        _finish(masses, beliefs.joint)
        return beliefs

    def policy_at(self, decision: Record, board: Array) -> Array:
        """(holdings, styles, BETTING_KINDS) at one of `decisions`, with this board for its own."""
        row = np.searchsorted(self._betting_events, [decision["event"]])
        turns, columns = self._for_every_holding(row, board)
        return self.population.kinds(turns)[0, columns]

    def _street(self, rows: Array) -> _Street:
        if not len(rows):
            return _Street(np.zeros(0, int), np.zeros((0, 0, 0, 0)), np.zeros((0, 0, 0)))
        decisions = self._betting[rows]
        turns, columns = self._for_every_holding(rows, decisions["board"][0])
        kinds = self.population.kinds(turns)
        return _Street(columns, kinds, likelihoods(self.population, turns, kinds, decisions))

    def _for_every_holding(self, rows: Array, board: Array) -> tuple[Turns, Array]:
        """Those turns with the holdings that the policy can tell apart, and each one's column."""
        levels = levels_on(mask_of(board.copy()), *load_equity_table())
        if self.population.policy.sees_only_levels:
            occurs = np.bincount(levels) > 0
            holes, columns = None, (np.cumsum(occurs) - 1)[levels]
            levels = np.flatnonzero(occurs).astype(np.uint8)
        else:
            is_possible = possible_holdings(np.isin(np.arange(NO_CARD), board)[None])[0]
            holes, levels = _HOLES[None, is_possible], levels[is_possible]
            columns = np.maximum(np.cumsum(is_possible) - 1, 0)
        return self._play.turns(rows, holes, levels[None], self.population.styles, board), columns


@kernel
def _watch(
    events: Array,
    start: int,
    street: _Street,
    masses: Array,
    boards: Array,
    table: Array,
    out: Beliefs,
) -> None:
    """Watch the events from `start` on, whose turns are all in `street`."""
    likelihoods, factors = out.joint, np.empty(masses.shape, np.float32)
    left_possible = _left_possible(masses)
    _blocking_factors(masses, left_possible, factors)
    board, turn = 0, 0
    for event in events[:start]:
        board |= mask_of(event.cards) if event.kind == DEAL_BOARD else 0
    levels = levels_on(board, boards, table)

    for index in range(start, len(events)):
        event = events[index]
        if event.kind == DEAL_BOARD:
            board |= mask_of(event.cards)
            _reveal(masses, -1, board)
            if count_bits(board) in BOARD_CARDS:
                levels = levels_on(board, boards, table)
        elif event.kind == SHOW_MUCK:
            _reveal(masses, event.seat, mask_of(event.cards))
        elif event.kind != DEAL_HOLE:
            seat = event.seat
            own = likelihoods[seat], masses[seat], factors[seat]
            _predict_and_update(street, turn, own, index, out)
            _leave_possible(masses[seat], left_possible[seat])
            turn += 1

        if event.kind in (DEAL_BOARD, SHOW_MUCK):
            left_possible = _left_possible(masses)
        if event.kind != DEAL_HOLE:
            _blocking_factors(masses, left_possible, factors)
        for holding in range(_HOLDINGS):
            out.levels[index, holding] = levels[holding]
        for seat in range(len(masses)):
            if len(out.styles):
                _weighted_sum(likelihoods[seat], factors[seat], out.styles[index, seat])
            for holding in range(_HOLDINGS):
                out.ranges[index, seat, holding] = masses[seat, holding] * factors[seat, holding]


@kernel
def _finish(masses: Array, likelihoods: Array) -> None:
    """Turn the likelihoods into posteriors."""
    factors = np.empty(masses.shape, np.float32)
    _blocking_factors(masses, _left_possible(masses), factors)
    for seat in range(len(masses)):
        for holding in range(_HOLDINGS):
            for style in range(likelihoods.shape[2]):
                likelihoods[seat, holding, style] *= factors[seat, holding]


@kernel
def levels_on(board: int, boards: Array, table: Array) -> Array:
    """(holdings,) equity levels on a board's mask."""
    row, renaming = find_board(boards, board)
    levels = np.empty(_HOLDINGS, np.uint8)
    for holding in range(_HOLDINGS):
        column = find_holding(HOLDINGS[holding, 0], HOLDINGS[holding, 1], renaming)
        levels[holding] = table[row, column]
    return levels


@kernel
def _reveal(masses: Array, owner: int, cards: int) -> None:
    """The owner holds these cards, and so nobody else does."""
    for holding in range(_HOLDINGS):
        shared = cards & holding_mask(holding)
        for seat in range(len(masses)):
            masses[seat, holding] *= shared == (cards if seat == owner else 0)


@kernel
def _left_possible(masses: Array) -> Array:
    shares = np.empty_like(masses)
    for seat in range(len(masses)):
        _leave_possible(masses[seat], shares[seat])
    return shares


@summing_kernel
def _leave_possible(masses: Array, shares: Array) -> None:
    """Write how much of one player's range each holding of another's leaves possible."""
    with_card = np.zeros(DECK_SIZE)
    for high in range(DECK_SIZE):
        first, with_high = np.uint64(high * (high - 1) // 2), 0.0
        for low in range(high):
            with_card[low] += masses[first + np.uint64(low)]
            with_high += masses[first + np.uint64(low)]
        with_card[high] = with_high
    scale = 2 / with_card.sum()
    for high in range(DECK_SIZE):
        first = np.uint64(high * (high - 1) // 2)
        for low in range(high):
            blocked = with_card[low] + with_card[high] - masses[first + np.uint64(low)]
            shares[first + np.uint64(low)] = max(1 - blocked * scale, 0.0)


@summing_kernel
def _blocking_factors(masses: Array, left_possible: Array, factors: Array) -> None:
    """What turns each seat's likelihoods into its posterior.

    A holding counts for as much of each other player's range as it leaves possible.
    """
    factor = np.empty(_HOLDINGS)
    for seat in range(len(masses)):
        for holding in range(_HOLDINGS):
            factor[holding] = masses[seat, holding] > 0
        for other in range(len(masses)):
            if other != seat:
                for holding in range(_HOLDINGS):
                    factor[holding] *= left_possible[other, holding]
        total = 0.0
        for holding in range(_HOLDINGS):
            total += factor[holding] * masses[seat, holding]
        scale = 1 / total
        for holding in range(_HOLDINGS):
            factors[seat, holding] = factor[holding] * scale


@kernel
def _weighted_sum(likelihoods: Array, factors: Array, total: Array) -> None:
    total[:] = 0
    for holding in range(_HOLDINGS):
        factor, by_style = factors[holding], likelihoods[holding]
        if factor > 0:
            for style in range(len(total)):
                total[style] += factor * by_style[style]


@summing_kernel
def _predict_and_update(
    street: _Street, turn: int, own: tuple[Array, Array, Array], event: int, out: Beliefs
) -> None:
    likelihoods, masses, factors = own
    evidence = street.evidence[turn]
    columns, styles = evidence.shape
    posterior, prior = np.zeros(evidence.shape, np.float32), np.zeros(columns)
    for holding in range(_HOLDINGS):
        if masses[holding] > 0:
            its_column, factor = np.uint64(street.columns[holding]), factors[holding]
            prior[its_column] += 1
            for style in range(styles):
                posterior[its_column, style] += factor * likelihoods[holding, style]
    prior /= prior.sum() * styles

    policy = street.kinds[turn].reshape(columns, styles * BETTING_KINDS)
    by_style, from_prior = np.zeros(styles, np.float32), np.zeros(styles * BETTING_KINDS)
    folds = calls = raises = chance = 0.0
    for column in range(columns):
        for style in range(styles):
            mass, first = posterior[column, style], np.uint64(style * BETTING_KINDS)
            chance += mass * evidence[column, style]
            folds += mass * policy[column, first + np.uint64(FOLD)]
            calls += mass * policy[column, first + np.uint64(CHECK_CALL)]
            raises += mass * policy[column, first + np.uint64(BET_RAISE)]
        for style in range(styles):
            by_style[style] += posterior[column, style]
        for place in range(len(from_prior)):
            from_prior[place] += prior[column] * policy[column, place]
    for kind, mass in enumerate((folds, calls, raises)):
        out.kinds[event, kind] = mass / (folds + calls + raises)
        out.kinds_from_prior[event, kind] = from_prior[kind::BETTING_KINDS].sum()
    for style in range(styles):
        out.actor_styles[event, style] = by_style[style]

    # An action that no agent would take, such as a fold when checking is free, is no evidence.
    if chance > 0:
        _multiply_in((evidence / chance).astype(np.float32), street.columns, likelihoods, masses)


@summing_kernel
def _multiply_in(evidence: Array, columns: Array, likelihoods: Array, masses: Array) -> None:
    for holding in range(_HOLDINGS):
        if masses[holding] > 0:
            mass = np.float32(0)
            column = np.uint64(columns[holding])
            for style in range(likelihoods.shape[1]):
                likelihoods[holding, style] *= evidence[column, style]
                mass += likelihoods[holding, style]
            masses[holding] = mass
