"""The table after each event of one hand, for showing it."""

from typing import Any

import numpy as np

from pokerbeliefs.core.arrays import Record
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.poker.cards import CARD_NAMES, NO_CARD
from pokerbeliefs.poker.events import (
    BET_RAISE,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    FOLD,
    SHOW_MUCK,
    UNLIMITED,
)
from pokerbeliefs.poker.table import BOARD_CARDS, STREETS, apply, new_table, start_hand


def table_states(hand: Hands) -> list[dict[str, Any]]:
    """Amounts are text in the hand's own money. `did` says what the event's `seat` did."""
    players, decimals = int(hand.players[0]), int(hand.decimals[0])

    def money(chips: int) -> str:
        return "∞" if chips > UNLIMITED // 2 else f"{chips / 10**decimals:,.{decimals}f}"

    table, states = new_table(), []
    start_hand(table, hand.setups[0])
    for event in hand.events:
        highest, pot = int(table["highest_bet"]), int(table["pot"])
        apply(table, event)
        paid = int(table["pot"]) - pot
        states.append(
            {
                "seat": None if event["kind"] in (DEAL_HOLE, DEAL_BOARD) else int(event["seat"]),
                "did": _deed(event, highest, paid, table).format(money(event["amount"] or paid)),
                "shown": card_names(event["cards"]) if event["kind"] == SHOW_MUCK else [],
                "street": STREETS[table["street"]],
                "board": card_names(table["board"]),
                "pot": money(table["pot"]),
                "stacks": list(map(money, table["stack"][:players])),
                "bets": [money(bet) if bet else "" for bet in table["bet"][:players]],
                "live": (table["live"] >> np.arange(players) & 1).astype(bool).tolist(),
            }
        )
    return states


def card_names(cards: Record) -> list[str]:
    return [CARD_NAMES[card] for card in cards if card != NO_CARD]


def _deed(event: Record, highest_bet: int, paid: int, table: Record) -> str:
    return {
        FOLD: "folds",
        CHECK_CALL: "calls {}" if paid > 0 else "checks",
        BET_RAISE: "raises to {}" if highest_bet else "bets {}",
        SHOW_MUCK: "shows" if card_names(event["cards"]) else "mucks",
        DEAL_HOLE: "The cards are dealt",
        DEAL_BOARD: f"The {STREETS[np.searchsorted(BOARD_CARDS, table['board_size'])]} is dealt",
    }[int(event["kind"])]
