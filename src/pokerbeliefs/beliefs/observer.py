"""The Bayesian observer: it sees one seat's view, knows the policy, and inverts it.

For each player it keeps the likelihood of that player's actions under every holding and style.
Players also block one another's cards. That is corrected pair by pair, which is exact when at
most two holdings are hidden, and otherwise ignores clashes between two third parties.
"""

import warnings
from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import kernel, summing_kernel
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.poker.agents import kind_probabilities, size_menu, size_probabilities, strength_of
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import DECK_SIZE, UNKNOWN, card_bit, mask_of
from pokerbeliefs.poker.equity_table import (
    HOLDINGS,
    TOP_LEVEL,
    find_board,
    find_holding,
    load_equity_table,
)
from pokerbeliefs.poker.events import BET_RAISE, BETTING_KINDS, DEAL_BOARD, DEAL_HOLE, SHOW_MUCK
from pokerbeliefs.poker.situation import SIZES
from pokerbeliefs.poker.table import BOARD_CARDS

_HOLDINGS = len(HOLDINGS)
_LEVELS = TOP_LEVEL + 1


class OnlyAModelWarning(UserWarning):
    """The players are not our agents, so the observer's beliefs are no true posterior."""


class Beliefs(NamedTuple):
    """One seat's beliefs through one hand. Holdings are in the order of `HOLDINGS`."""

    ranges: Array
    """(events, players, holdings) the posterior after each event."""
    styles: Array
    """(events, players, styles) likewise."""
    levels: Array
    """(events, holdings) each holding's equity level on the board after each event."""
    kinds: Array
    """(events, BETTING_KINDS) the best prediction of each betting event, made before it."""
    kinds_from_prior: Array
    """(events, BETTING_KINDS) the prediction of an observer that never updates on actions."""
    joint: Array
    """(players, holdings, styles) the whole posterior after the last event watched."""


class Observer:
    """Watches any hand of `hands`, taking the players for agents drawn from `population`."""

    def __init__(self, hands: Hands, population: Array) -> None:
        if (hands.styles[:, 0] == NO_STYLE).any():
            message = "real players do not follow the agents' policy: these beliefs only model them"
            warnings.warn(message, OnlyAModelWarning, stacklevel=2)
        self.hands, self.population = hands, population
        self.outcomes, self.decisions = replay(hands)
        self._first_decision = np.searchsorted(self.decisions["hand"], np.arange(len(hands) + 1))

    def decisions_of(self, hand: int) -> Array:
        return self.decisions[self._first_decision[hand] : self._first_decision[hand + 1]]

    def watch(self, hand: int, seat: int, events: int | None = None) -> Beliefs:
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
            styles=np.empty((len(watched), players, styles), np.float32),
            levels=np.empty((len(watched), _HOLDINGS), np.uint8),
            kinds=np.full((len(watched), BETTING_KINDS), np.nan),
            kinds_from_prior=np.full((len(watched), BETTING_KINDS), np.nan),
            joint=np.ones((players, _HOLDINGS, styles), np.float32),
        )
        own_cards = mask_of(self.outcomes["holes"][hand, seat].copy())
        seen = watched, self.decisions_of(hand), seat, own_cards
        _watch(*seen, self.population, *load_equity_table(), beliefs)
        return beliefs


@kernel
def _watch(
    events: Array,
    decisions: Array,
    viewer: int,
    own_cards: int,
    population: Array,
    boards: Array,
    table: Array,
    out: Beliefs,
) -> None:
    likelihoods = out.joint
    players = len(likelihoods)
    # `masses` is `likelihoods` summed over styles, and zero where seen cards rule a holding out.
    masses = np.ones((players, _HOLDINGS)) * len(population)
    _reveal(masses, viewer, own_cards)
    factors = np.empty((players, _HOLDINGS), np.float32)
    _blocking_factors(masses, factors)
    board, decided = 0, 0
    levels = levels_on(board, boards, table)

    for index, event in enumerate(events):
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
            _predict_and_update(decisions[decided], population, levels, own, index, out)
        decided += event.kind <= SHOW_MUCK

        if event.kind != DEAL_HOLE:
            _blocking_factors(masses, factors)
        out.levels[index] = levels
        for seat in range(players):
            if index and event.kind == DEAL_HOLE:
                out.styles[index, seat] = out.styles[index - 1, seat]
            else:
                _weighted_sum(likelihoods[seat], factors[seat], out.styles[index, seat])
            for holding in range(_HOLDINGS):
                out.ranges[index, seat, holding] = masses[seat, holding] * factors[seat, holding]

    for seat in range(players):
        for holding in range(_HOLDINGS):
            for style in range(len(population)):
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
        shared = cards & (card_bit(HOLDINGS[holding, 0]) | card_bit(HOLDINGS[holding, 1]))
        for seat in range(len(masses)):
            if shared != (cards if seat == owner else 0):
                masses[seat, holding] = 0


@kernel
def _blocking_factors(masses: Array, factors: Array) -> None:
    """What turns each seat's likelihoods into its posterior.

    A holding counts for as much of each other player's range as it leaves possible.
    """
    players = len(masses)
    left_possible = np.empty((players, _HOLDINGS))
    for seat in range(players):
        mass, with_card = masses[seat], np.zeros(DECK_SIZE)
        for holding in range(_HOLDINGS):
            with_card[HOLDINGS[holding, 0]] += mass[holding]
            with_card[HOLDINGS[holding, 1]] += mass[holding]
        total = with_card.sum() / 2
        for holding in range(_HOLDINGS):
            blocked = with_card[HOLDINGS[holding, 0]] + with_card[HOLDINGS[holding, 1]]
            left_possible[seat, holding] = max(1 - (blocked - mass[holding]) / total, 0.0)
    for seat in range(players):
        factor = np.sign(masses[seat])
        for other in range(players):
            if other != seat:
                factor *= left_possible[other]
        factor /= factor @ masses[seat]
        for holding in range(_HOLDINGS):
            factors[seat, holding] = factor[holding]


@kernel
def _weighted_sum(likelihoods: Array, factors: Array, total: Array) -> None:
    total[:] = 0
    for holding in range(_HOLDINGS):
        factor, by_style = factors[holding], likelihoods[holding]
        if factor > 0:
            for style in range(len(total)):
                total[style] += factor * by_style[style]


@kernel
def _predict_and_update(
    decision: Record,
    population: Array,
    levels: Array,
    own: tuple[Array, Array, Array],
    event: int,
    out: Beliefs,
) -> None:
    """The policy sees a holding only through its level, so it is asked once a level."""
    likelihoods, masses, factors = own
    styles = len(population)
    posterior, prior = np.zeros((_LEVELS, styles), np.float32), np.zeros(_LEVELS)
    for holding in range(_HOLDINGS):
        if masses[holding] > 0:
            factor, by_style, total = (
                factors[holding],
                likelihoods[holding],
                posterior[levels[holding]],
            )
            prior[levels[holding]] += 1
            for style in range(styles):
                total[style] += factor * by_style[style]
    prior /= prior.sum() * styles

    kinds, from_prior = np.zeros(BETTING_KINDS), np.zeros(BETTING_KINDS)
    menu, size_mix = np.empty(SIZES), np.empty(SIZES)
    size_menu(decision, menu)
    evidence = np.zeros((_LEVELS, styles), np.float32)
    for level in np.nonzero(prior)[0]:
        strength = strength_of(int(level), decision)
        for style in range(styles):
            probabilities = kind_probabilities(strength, decision, population[style])
            for kind in range(BETTING_KINDS):
                kinds[kind] += posterior[level, style] * probabilities[kind]
                from_prior[kind] += prior[level] * probabilities[kind]
            evidence[level, style] = probabilities[decision.kind]
            if decision.kind == BET_RAISE:
                size_probabilities(strength, decision, population[style], menu, size_mix)
                # A real player may pick a size that is off the menu. That size is no evidence.
                if size_mix[decision.size_bin] > 0:
                    evidence[level, style] *= size_mix[decision.size_bin]
    out.kinds[event], out.kinds_from_prior[event] = kinds / kinds.sum(), from_prior

    # An action that no agent would take, such as a fold when checking is free, is no evidence.
    if kinds[decision.kind] > 0:
        _multiply_in(evidence / (posterior * evidence).sum(), levels, likelihoods, masses)


@summing_kernel
def _multiply_in(evidence: Array, levels: Array, likelihoods: Array, masses: Array) -> None:
    for holding in range(_HOLDINGS):
        if masses[holding] > 0:
            mass = np.float32(0)
            by_style, factors = likelihoods[holding], evidence[levels[holding]]
            for style in range(len(by_style)):
                by_style[style] *= factors[style]
                mass += by_style[style]
            masses[holding] = mass
