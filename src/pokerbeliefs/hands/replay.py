"""Recorded hands played again through the engine: their faults, outcomes and decisions."""

from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.poker.cards import BOARD_SIZE, DECK_SIZE, HOLE_SIZE, UNKNOWN
from pokerbeliefs.poker.events import BET_RAISE, MAX_SEATS, SHOW_MUCK
from pokerbeliefs.poker.payout import pay_out
from pokerbeliefs.poker.policies.interface import NO_SIZE
from pokerbeliefs.poker.situation import SITUATION_FIELDS, observe, size_bin
from pokerbeliefs.poker.table import FAULTS, FINISHED, LEGAL, apply, new_table, start_hand

DECISION = np.dtype(
    [
        ("hand", "i8"),
        ("event", "i8"),  # An index into `Hands.events`.
        *SITUATION_FIELDS,
        ("kind", "i1"),  # What the player did.
        ("size_bin", "i1"),  # The bin of a bet or raise, else NO_SIZE.
        ("hole", "u1", HOLE_SIZE),  # The player's own cards, as far as they are on record yet.
        ("board", "u1", BOARD_SIZE),
    ],
    align=True,
)

OUTCOME = np.dtype(
    [
        ("stacks", "i8", MAX_SEATS),  # Finishing stacks in chips, if `decided`.
        ("events_played", "i8"),  # If there is a fault, the index of the event that has it.
        ("fault", "i1"),
        ("finished", "?"),
        ("decided", "?"),
        ("street", "i1"),
        ("actor", "i1"),  # Who is due to act, if the hand stops there.
        ("holes", "u1", (MAX_SEATS, HOLE_SIZE)),  # All that is known by the end.
    ],
    align=True,
)


class Replay(NamedTuple):
    outcomes: Array
    """(hands,) `OUTCOME` records."""
    decisions: Array
    """`DECISION` records: one for each fold, check, call, bet, raise, show and muck, in order."""


def replay(hands: Hands, *, allow_faults: bool = False) -> Replay:
    """Play the hands through. An illegal one is an error, unless `allow_faults`."""
    outcomes = np.zeros(len(hands), OUTCOME)
    decisions = np.zeros(np.count_nonzero(hands.events["kind"] <= SHOW_MUCK), DECISION)
    count = _replay(hands.setups, hands.events, hands.offsets, new_table(), outcomes, decisions)
    if not allow_faults and (faulty := np.flatnonzero(outcomes["fault"])).size:
        raise InputError(f"hand {faulty[0]} is illegal: {FAULTS[outcomes['fault'][faulty[0]]]}")
    return Replay(outcomes, decisions[:count])


def is_betting(decisions: Array) -> Array:
    """Which decisions are a fold, check, call, bet or raise."""
    return decisions["kind"] != SHOW_MUCK


def cards_are_known(decisions: Array) -> Array:
    """Which decisions have the player's cards and the board so far on record."""
    unknown_on_board = (decisions["board"] == UNKNOWN).any(axis=1)
    return (decisions["hole"] < DECK_SIZE).all(axis=1) & ~unknown_on_board


@kernel
def _replay(
    setups: Array, events: Array, offsets: Array, table: Record, outcomes: Array, decisions: Array
) -> int:
    count = 0
    for hand in range(len(setups)):
        outcome = outcomes[hand]
        start_hand(table, setups[hand])
        for index in range(offsets[hand], offsets[hand + 1]):
            event = events[index]
            if event.kind <= SHOW_MUCK and 0 <= event.seat < table.players:
                decisions[count].hand, decisions[count].event = hand, index
                _note_decision(table, event, decisions[count])
                count += 1
            outcome.fault = apply(table, event)
            if outcome.fault != LEGAL:
                break
            outcome.events_played += 1

        outcome.street, outcome.finished = table.street, table.phase == FINISHED
        outcome.actor = table.actor
        outcome.decided = outcome.fault == LEGAL and pay_out(table, outcome.stacks)
        for place in range(HOLE_SIZE):
            for seat in range(table.players):
                outcome.holes[seat, place] = table.hole[seat, place]
    return count


@kernel
def _note_decision(table: Record, event: Record, decision: Record) -> None:
    observe(table, event.seat, decision)
    decision.kind = event.kind
    decision.size_bin = size_bin(decision, event.amount) if event.kind == BET_RAISE else NO_SIZE
    for place in range(HOLE_SIZE):
        decision.hole[place] = table.hole[event.seat, place]
    for place in range(BOARD_SIZE):
        decision.board[place] = table.board[place]
