"""The rules of no-limit hold'em: one engine that steps a hand an event at a time.

The simulator, the PHH reader, the encoder and the labels all play through `apply`. Where card
rooms differ, it accepts what pokerkit accepts. Sets of seats are bit masks.
"""

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import (
    BOARD_SIZE,
    HOLE_SIZE,
    NO_CARD,
    UNKNOWN,
    card_bit,
    mask_of,
)
from pokerbeliefs.poker.events import (
    BET_RAISE,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    EVENT_CARDS,
    FOLD,
    MAX_SEATS,
    NOBODY,
    SHOW_MUCK,
)

STREETS = ("preflop", "flop", "turn", "river")
PREFLOP, FLOP, TURN, RIVER = range(len(STREETS))
BOARD_CARDS = (0, 3, 4, 5)
"""The size of the board on each street."""

# What the table waits for.
DEALING_HOLES, BETTING, DEALING_BOARD, FINISHED = range(4)

FAULTS = (
    "legal",
    "it is not this player's turn",
    "no cards are due, or fewer than these",
    "a card is dealt twice",
    "the player may not raise here",
    "the bet or raise is under the minimum",
    "the bet or raise is over the player's stack",
    "the player may not show or muck here",
    "the cards shown are not those that were dealt",
    "there is no such player",
)
(
    LEGAL,
    OUT_OF_TURN,
    NOT_DUE,
    DEALT_TWICE,
    MAY_NOT_RAISE,
    UNDER_MINIMUM,
    OVER_STACK,
    MAY_NOT_SHOW,
    OTHER_CARDS,
    NO_SUCH_PLAYER,
) = range(len(FAULTS))

_TABLE = np.dtype(
    [
        ("players", "i8"),
        ("min_bet", "i8"),
        ("phase", "i8"),
        ("street", "i8"),
        ("pot", "i8"),  # Everything put in, this street's bets included.
        ("dead_antes", "i8"),
        ("highest_bet", "i8"),
        ("largest_raise", "i8"),
        ("raises", "i8"),  # Bets and raises on this street.
        ("actor", "i8"),
        ("opener", "i8"),  # First to act or last to raise, and so first to show.
        ("aggressor", "i8"),  # Last to raise, on any street.
        ("live", "i8"),  # Seats that have neither folded nor mucked.
        ("to_act", "i8"),  # Seats that must still act on this street.
        ("dealt", "i8"),  # The mask of every known card.
        ("board_size", "i8"),
        ("stack", "i8", MAX_SEATS),
        ("bet", "i8", MAX_SEATS),
        ("committed", "i8", MAX_SEATS),  # Each seat's stake in the main and side pots.
        ("outlasted", "i8", MAX_SEATS),  # How many had left the hand when this seat did.
        ("hole", "u1", (MAX_SEATS, HOLE_SIZE)),
        ("board", "u1", BOARD_SIZE),
    ],
    align=True,
)


def new_table() -> Record:
    """Room for one hand's state, to pass to `start_hand`."""
    return np.zeros(1, _TABLE)[0]


@kernel
def start_hand(table: Record, setup: Record) -> None:
    """Clear the table, and post antes and blinds."""
    table.players, table.min_bet = setup.players, setup.min_bet
    table.phase, table.street = DEALING_HOLES, PREFLOP
    table.live = (1 << table.players) - 1
    table.actor = table.aggressor = NOBODY
    table.pot = table.dead_antes = table.highest_bet = table.dealt = table.board_size = 0
    for place in range(BOARD_SIZE):
        table.board[place] = NO_CARD
    for seat in range(table.players):
        table.stack[seat] = setup.stacks[seat]
        table.bet[seat] = table.committed[seat] = 0
        table.hole[seat, 0] = table.hole[seat, 1] = NO_CARD
    _post_antes(table, setup)

    largest_blind = 0
    for seat in range(table.players):
        _put_in(table, seat, min(abs(setup.blinds[seat]), table.stack[seat]))
        blind = table.bet[seat] * np.sign(setup.blinds[seat])
        if seat == 0 or blind >= largest_blind:
            largest_blind, table.opener = blind, (seat + 1) % table.players


@kernel
def apply(table: Record, event: Record) -> int:
    """Play one event. Returns `LEGAL`, or else an index into `FAULTS`, which ends the hand."""
    if event.kind == DEAL_BOARD:
        return _deal_board(table, event.cards)
    if not 0 <= event.seat < table.players:
        return NO_SUCH_PLAYER
    if event.kind == DEAL_HOLE:
        return _deal_hole(table, event.seat, event.cards)
    if event.kind == SHOW_MUCK:
        return _show_or_muck(table, event.seat, event.cards)
    if event.seat != table.actor:
        return OUT_OF_TURN

    if event.kind == FOLD:
        _leave(table, event.seat)
    elif event.kind == CHECK_CALL:
        _put_in(table, event.seat, to_call(table))
    elif event.kind == BET_RAISE:
        fault = _raise_to(table, event.amount)
        if fault != LEGAL:
            return fault
    table.to_act &= ~(1 << event.seat)
    _pass_turn(table, event.seat + 1)
    return LEGAL


@kernel
def is_live(table: Record, seat: int) -> bool:
    return (table.live >> seat) & 1 == 1


@kernel
def to_call(table: Record) -> int:
    """What the actor pays to stay in."""
    return min(table.stack[table.actor], table.highest_bet - table.bet[table.actor])


@kernel
def all_in_total(table: Record, seat: int) -> int:
    """The seat's total for the street if it goes all in."""
    return table.stack[seat] + table.bet[seat]


@kernel
def min_raise_to(table: Record) -> int:
    full_raise = table.highest_bet + max(table.largest_raise, table.min_bet)
    return min(full_raise, all_in_total(table, table.actor))


@kernel
def may_raise(table: Record) -> bool:
    """The actor has chips to spare, so has a rival, and no short all-in has closed the raising."""
    return (
        all_in_total(table, table.actor) > table.highest_bet
        and to_call(table) >= table.largest_raise
        and _deepest_rival(table, table.actor) > table.highest_bet
    )


@kernel
def betting_is_over(table: Record) -> bool:
    """Whether nobody will bet again in this hand, so that cards may be shown."""
    if table.phase == DEALING_BOARD:
        return count_bits(_seats_with_chips(table)) <= 1
    return table.phase == FINISHED


@kernel
def _deepest_rival(table: Record, seat: int) -> int:
    deepest = 0
    for rival in range(table.players):
        if rival != seat and is_live(table, rival):
            deepest = max(deepest, all_in_total(table, rival))
    return deepest


@kernel
def _seats_with_chips(table: Record) -> int:
    seats = 0
    for seat in range(table.players):
        seats |= (table.stack[seat] > 0) << seat
    return seats & table.live


@kernel
def _post_antes(table: Record, setup: Record) -> None:
    largest = second_largest = 0
    for seat in range(table.players):
        ante = min(setup.antes[seat], setup.stacks[seat])
        largest, second_largest = max(largest, ante), max(second_largest, min(largest, ante))
    for seat in range(table.players):
        ante = min(setup.antes[seat], setup.stacks[seat])
        if setup.trims_antes:
            ante = min(ante, second_largest)
            table.committed[seat] = ante
        else:
            table.dead_antes += ante
        table.stack[seat] -= ante
        table.pot += ante


@kernel
def _put_in(table: Record, seat: int, chips: int) -> None:
    table.stack[seat] -= chips
    table.bet[seat] += chips
    table.committed[seat] += chips
    table.pot += chips
    table.highest_bet = max(table.highest_bet, table.bet[seat])


@kernel
def _leave(table: Record, seat: int) -> None:
    table.outlasted[seat] = table.players - count_bits(table.live)
    table.live &= ~(1 << seat)


@kernel
def _raise_to(table: Record, total: int) -> int:
    seat = table.actor
    if not may_raise(table):
        return MAY_NOT_RAISE
    if total < min_raise_to(table):
        return UNDER_MINIMUM
    if total > all_in_total(table, seat):
        return OVER_STACK
    table.largest_raise = max(table.largest_raise, total - table.highest_bet)
    table.raises += 1
    table.opener = table.aggressor = seat
    _put_in(table, seat, total - table.bet[seat])
    table.to_act = _seats_with_chips(table)
    return LEGAL


@kernel
def _open_betting(table: Record) -> None:
    table.phase = BETTING
    table.largest_raise = table.raises = 0
    table.to_act = _seats_with_chips(table)
    for seat in range(table.players):
        if (table.to_act >> seat) & 1 and _deepest_rival(table, seat) <= table.bet[seat]:
            table.to_act &= ~(1 << seat)
    for seat in range(table.players):
        if table.to_act == 1 << seat and table.bet[seat] == table.highest_bet:
            table.to_act = 0
    if table.street != PREFLOP and table.to_act:
        table.opener = 0
    _pass_turn(table, table.opener)


@kernel
def _pass_turn(table: Record, seat: int) -> None:
    """Give the turn to the first player from `seat` on who must act, or end the street."""
    contested = count_bits(table.live) > 1
    if contested and table.to_act:
        while not (table.to_act >> seat) & 1:
            seat = seat + 1 if seat < table.players else 0
        table.actor = seat
        return
    table.actor, table.highest_bet = NOBODY, 0
    for other in range(table.players):
        table.bet[other] = 0
    table.phase = DEALING_BOARD if contested and table.street < RIVER else FINISHED


@kernel
def _count(cards: Array) -> int:
    count = 0
    for place in range(len(cards)):
        count += cards[place] != NO_CARD
    return count


@kernel
def _take_from_deck(table: Record, card: int) -> bool:
    in_deck = not table.dealt & card_bit(card)
    table.dealt |= card_bit(card)
    return in_deck


@kernel
def _deal_hole(table: Record, seat: int, cards: Array) -> int:
    held = _count(table.hole[seat])
    if held + _count(cards) > HOLE_SIZE:
        return NOT_DUE
    for place in range(_count(cards)):
        if not _take_from_deck(table, cards[place]):
            return DEALT_TWICE
        table.hole[seat, held + place] = cards[place]
    for other in range(table.players):
        if table.hole[other, HOLE_SIZE - 1] == NO_CARD:
            return LEGAL
    _open_betting(table)
    return LEGAL


@kernel
def _deal_board(table: Record, cards: Array) -> int:
    if table.phase != DEALING_BOARD:
        return NOT_DUE
    full_size = BOARD_CARDS[table.street + 1]
    if table.board_size + _count(cards) > full_size:
        return NOT_DUE
    for place in range(_count(cards)):
        if not _take_from_deck(table, cards[place]):
            return DEALT_TWICE
        table.board[table.board_size] = cards[place]
        table.board_size += 1
    if table.board_size == full_size:
        table.street += 1
        _open_betting(table)
    return LEGAL


@kernel
def _show_or_muck(table: Record, seat: int, cards: Array) -> int:
    if not (betting_is_over(table) and is_live(table, seat)):
        return MAY_NOT_SHOW
    if cards[EVENT_CARDS - 1] != NO_CARD:
        return OTHER_CARDS
    if cards[0] == NO_CARD and count_bits(table.live) > 1:
        _leave(table, seat)
    hole = table.hole[seat]
    for place in range(HOLE_SIZE):
        if card_bit(cards[place]) & ~mask_of(hole):
            if hole[0] != UNKNOWN and hole[1] != UNKNOWN:
                return OTHER_CARDS
            if not _take_from_deck(table, cards[place]):
                return DEALT_TWICE
            hole[0 if hole[0] == UNKNOWN else 1] = cards[place]
    return DEALT_TWICE if cards[0] == cards[1] < UNKNOWN else LEGAL
