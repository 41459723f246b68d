"""The table after each event of one hand, and after its pot is paid, for showing it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.poker.cards import CARD_NAMES, DECK_SIZE, NO_CARD
from pokerbeliefs.poker.events import (
    BET_RAISE,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    FOLD,
    NOBODY,
    SHOW_MUCK,
    UNLIMITED,
)
from pokerbeliefs.poker.payout import pay_out
from pokerbeliefs.poker.table import (
    BOARD_CARDS,
    FINISHED,
    STREETS,
    apply,
    new_table,
    start_hand,
)

State = dict[str, Any]
"""Amounts are text in the hand's own money. `did` says what the event's `seat` did."""

Money = Callable[[int], str]


def table_states(hand: Hands, events: int | None = None) -> list[State]:
    """A state for each of the first `events`. If they decide the hand, one more pays the pot.

    If they do not, the last state says why under `unsettled`.
    """
    decimals = int(hand.decimals[0])

    def money(chips: int) -> str:
        return "∞" if chips > UNLIMITED // 2 else f"{chips / 10**decimals:,.{decimals}f}"

    table, states = new_table(), []
    start_hand(table, hand.setups[0])
    uncalled = np.zeros(table["players"], int)
    for event in hand.events[:events]:
        highest, pot, returned = int(table["highest_bet"]), int(table["pot"]), uncalled
        apply(table, event)
        paid, uncalled = int(table["pot"]) - pot, _uncalled(table)
        is_shown = event["kind"] == SHOW_MUCK and (event["cards"] < DECK_SIZE).any()
        states.append(
            _state(table, table["stack"][: len(uncalled)] + uncalled, uncalled.sum(), money)
            | {
                "seat": None if event["kind"] in (DEAL_HOLE, DEAL_BOARD) else int(event["seat"]),
                "did": _deed(event, highest, paid, table).format(money(event["amount"] or paid)),
                "shown": card_names(event["cards"]) if is_shown else [],
                "returned": _amounts((uncalled - returned).clip(0), money),
            }
        )

    stacks = np.zeros(len(uncalled), int)
    if pay_out(table, stacks):
        won = stacks - table["stack"][: len(stacks)] - uncalled
        paid_out = {"did": "The pot is paid", "won": _amounts(won, money)}
        return [*states, _state(table, stacks, table["pot"], money) | paid_out]
    states[-1]["unsettled"] = (
        "The record lacks cards that would decide the hand, so the pot is not paid."
        if table["phase"] == FINISHED
        else "The record is unfinished: it ends before the hand does."
    )
    return states


def card_names(cards: Record) -> list[str]:
    return [CARD_NAMES[card] for card in cards if card != NO_CARD]


def _uncalled(table: Record) -> Array:
    """(seats,): the part of a bet that nobody matched, once nobody is due to act."""
    stakes = table["committed"][: table["players"]]
    is_over = table["actor"] == NOBODY and (table["hole"][: len(stakes)] != NO_CARD).all()
    return (stakes - np.sort(stakes)[-2]).clip(0) * is_over


def _state(table: Record, stacks: Array, out_of_pot: int, money: Money) -> State:
    live = (table["live"] >> np.arange(len(stacks)) & 1).astype(bool)
    pot = table["pot"] - out_of_pot
    return {
        "seat": None,
        "shown": [],
        "street": STREETS[table["street"]],
        "board": card_names(table["board"]),
        "pot": money(pot),
        "stacks": list(map(money, stacks)),
        "bets": _amounts(table["bet"][: len(stacks)], money),
        "live": live.tolist(),
        "all_in": (live & (stacks == 0) & (pot > 0)).tolist(),
    }


def _amounts(chips: Array, money: Money) -> list[str]:
    return [money(amount) if amount else "" for amount in chips]


def _deed(event: Record, highest_bet: int, paid: int, table: Record) -> str:
    is_all_in = paid > 0 and table["stack"][event["seat"]] == 0
    shows = "shows" if (event["cards"] < DECK_SIZE).any() else "stays in, with cards not on record"
    return {
        FOLD: "folds",
        CHECK_CALL: "calls {}" if paid > 0 else "checks",
        BET_RAISE: "raises to {}" if highest_bet else "bets {}",
        SHOW_MUCK: shows if card_names(event["cards"]) else "mucks",
        DEAL_HOLE: "The cards are dealt",
        DEAL_BOARD: f"The {STREETS[np.searchsorted(BOARD_CARDS, table['board_size'])]} is dealt",
    }[int(event["kind"])] + " and is all in" * bool(is_all_in)
