"""Many tables in step, so that a policy is asked about all their turns at once.

Each table draws from a random stream of its own, so the others make no difference to its hand.
"""

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.random import below, start_item, uniform
from pokerbeliefs.hands.hands import MAX_ACTIONS, NO_STYLE
from pokerbeliefs.poker.agents import Population
from pokerbeliefs.poker.cards import BOARD_SIZE, HOLE_SIZE, NO_CARD, card_bit, draw_card, mask_of
from pokerbeliefs.poker.equity_table import find_board, find_holding, load_equity_table
from pokerbeliefs.poker.events import (
    BET_RAISE,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    EVENT,
    EVENT_CARDS,
    FOLD,
    MAX_SEATS,
    NOBODY,
    SHOW_MUCK,
)
from pokerbeliefs.poker.payout import pay_out
from pokerbeliefs.poker.policies.interface import NO_ACTION, NO_SIZE, TURN, Turns
from pokerbeliefs.poker.situation import ALL_IN, observe, size_total
from pokerbeliefs.poker.table import (
    BETTING,
    BOARD_CARDS,
    DEALING_HOLES,
    FINISHED,
    LEGAL,
    apply,
    betting_is_over,
    is_live,
    new_table,
    start_hand,
)

_USUAL_EVENTS = 48
_MOST_BETWEEN_TURNS = 2 * MAX_SEATS + len(BOARD_CARDS)
"""An action or the deal, the rest of the board, and everyone's show."""

_PROGRESS = np.dtype(
    [
        ("events", "i8"),  # So far.
        ("shown", "i8"),  # The seats that have shown.
        ("board_row", "i8"),  # With `renaming`, where the equity table has this street's board.
        ("renaming", "i8"),
        ("styles", "i2", MAX_SEATS),
    ],
    align=True,
)
_CARDS = np.dtype([("hole", "u1", HOLE_SIZE), ("level", "u1"), ("style", "i2")], align=True)


class Dealer:
    """Plays a hand from each `SETUP` record. `first` is the first one's number in its series."""

    def __init__(self, setups: Array, population: Population, stream: Record, first: int) -> None:
        self._population = population
        self._tables = np.zeros(len(setups), new_table().dtype)
        self._streams = np.full(len(setups), stream, stream.dtype)
        self._progress = np.zeros(len(setups), _PROGRESS)
        self._events = np.empty((len(setups), _USUAL_EVENTS), EVENT)
        _start(setups, first, len(population), self._tables, self._streams, self._progress)
        self._waiting = np.arange(len(setups))
        self._rounds: list[tuple[Array, Array]] = []
        """The tables that had a turn in each round, and those turns."""

    def next_turns(self) -> Turns | None:
        """Play what was drawn, and deal on until each table has a player to act or is finished."""
        if (longest := self._progress["events"].max(initial=0)) > MAX_ACTIONS:
            raise InputError(f"the policy plays hands of over {MAX_ACTIONS:,} actions")
        if longest + _MOST_BETWEEN_TURNS > self._events.shape[1]:
            self._events = _with_more_room(self._events)
        drawn = self._rounds[-1][1] if self._rounds else np.zeros(0, TURN)
        state = self._tables, self._streams, self._progress, self._events
        self._waiting, turns, cards = _play_on(self._waiting, drawn, *state, *load_equity_table())
        if not len(turns):
            return None
        waiting, earlier = self._waiting, self._rounds.copy()
        self._rounds.append((waiting, turns))

        def history() -> Array:
            past = np.empty((len(waiting), len(earlier)), TURN)
            for number, (tables, taken) in enumerate(earlier):
                _copy_turns(tables, taken, waiting, past[:, number])
            return past

        holes = None if self._population.policy.sees_only_levels else cards["hole"][:, None].copy()
        styles = self._population.styles.take(cards["style"])[:, None]
        # The policy gets a copy, in which it will not find the kind that it is asked to size.
        return Turns(_copied(turns), cards["level"][:, None].copy(), styles, holes, history)

    def draw_kinds(self, probabilities: Array) -> Array:
        turns = self._rounds[-1][1]
        _draw_kinds(probabilities[:, 0, 0], self._waiting, self._streams, turns)
        return turns["kind"]

    def draw_sizes(self, raises: Array, probabilities: Array) -> None:
        turns = self._rounds[-1][1]
        _draw_sizes(probabilities[:, 0, 0], raises, self._waiting, self._streams, turns)

    def results(self) -> tuple[Array, Array, Array, Array]:
        """All the events in order; and each hand's number of them, finishing stacks and styles."""
        lengths = self._progress["events"].copy()
        events, stacks = _gather(self._tables, self._events, lengths)
        return events, lengths, stacks, self._progress["styles"]


def _copied(records: Array) -> Array:
    """numpy would copy field by field, many times slower."""
    return records.view(np.uint8).copy().view(records.dtype)


def _with_more_room(events: Array) -> Array:
    as_bytes = events.view(np.uint8)
    return np.hstack([as_bytes, as_bytes]).view(EVENT)


@kernel
def _start(
    setups: Array, first: int, styles: int, tables: Array, streams: Array, progress: Array
) -> None:
    for hand, setup in enumerate(setups):
        start_item(streams[hand], first + hand)
        start_hand(tables[hand], setup)
        for seat in range(MAX_SEATS):
            is_taken = seat < setup.players
            progress[hand].styles[seat] = below(streams[hand], styles) if is_taken else NO_STYLE


@kernel
def _play_on(
    waiting: Array,
    drawn: Array,
    tables: Array,
    streams: Array,
    progress: Array,
    events: Array,
    boards: Array,
    levels: Array,
) -> tuple[Array, Array, Array]:
    """The tables that wait again, their turns, and what only the player to act knows."""
    again, count = np.empty_like(waiting), 0
    turns, cards = np.empty(len(waiting), TURN), np.empty(len(waiting), _CARDS)
    for place, hand in enumerate(waiting):
        table, so_far = tables[hand], progress[hand]
        street = table.street if len(drawn) else -1
        if len(drawn):
            _act(drawn[place], events[hand, so_far.events])
            _play(table, so_far, events[hand, so_far.events])
        while table.phase != BETTING:
            event = events[hand, so_far.events]
            if not _deal_or_show(table, so_far, streams[hand], event):
                break
            _play(table, so_far, event)
        if table.phase == BETTING:
            if table.street != street:
                so_far.board_row, so_far.renaming = find_board(boards, mask_of(table.board))
            _note_turn(table, so_far, levels, turns[count], cards[count])
            again[count] = hand
            count += 1
    return again[:count], turns[:count], cards[:count]


@kernel
def _play(table: Record, so_far: Record, event: Record) -> None:
    if apply(table, event) != LEGAL:
        raise AssertionError("an agent broke the rules")
    so_far.events += 1


@kernel
def _note_turn(table: Record, so_far: Record, levels: Array, turn: Record, cards: Record) -> None:
    seat = table.actor
    observe(table, seat, turn)
    turn.kind, turn.size_bin = NO_ACTION, NO_SIZE
    for place in range(BOARD_SIZE):
        turn.board[place] = table.board[place]
    first, second = table.hole[seat, 0], table.hole[seat, 1]
    cards.hole[0], cards.hole[1], cards.style = first, second, so_far.styles[seat]
    cards.level = levels[so_far.board_row, find_holding(first, second, so_far.renaming)]


@kernel
def _begin(event: Record, kind: int, seat: int) -> None:
    event.kind, event.seat, event.amount = kind, seat, 0
    for place in range(EVENT_CARDS):
        event.cards[place] = NO_CARD


@kernel
def _act(turn: Record, event: Record) -> None:
    _begin(event, turn.kind, turn.seat)
    if turn.kind == BET_RAISE:
        event.amount = size_total(turn, turn.size_bin)


@kernel
def _deal_or_show(table: Record, so_far: Record, stream: Record, event: Record) -> bool:
    """Write the next event, unless the hand is over."""
    shower = _next_to_show(table, so_far.shown)
    if shower != NOBODY:
        _begin(event, SHOW_MUCK, shower)
        for place in range(HOLE_SIZE):
            event.cards[place] = table.hole[shower, place]
        so_far.shown |= 1 << shower
        return True
    if table.phase == FINISHED:
        return False
    if table.phase == DEALING_HOLES:
        _begin(event, DEAL_HOLE, so_far.events)
        count = HOLE_SIZE
    else:
        _begin(event, DEAL_BOARD, NOBODY)
        count = BOARD_CARDS[table.street + 1] - table.board_size
    taken = table.dealt
    for place in range(count):
        event.cards[place] = draw_card(stream, taken)
        taken |= card_bit(event.cards[place])
    return True


@kernel
def _next_to_show(table: Record, shown: int) -> int:
    """Agents never muck: once betting ends in a contested pot, all show in turn."""
    contested = table.live & (table.live - 1)
    if contested and betting_is_over(table):
        for step in range(table.players):
            seat = (table.opener + step) % table.players
            if is_live(table, seat) and not (shown >> seat) & 1:
                return seat
    return NOBODY


@kernel
def _draw_kinds(probabilities: Array, waiting: Array, streams: Array, turns: Array) -> None:
    for place, hand in enumerate(waiting):
        draw, raises = uniform(streams[hand]), probabilities[place, BET_RAISE]
        passive = FOLD if draw < raises + probabilities[place, FOLD] else CHECK_CALL
        turns[place].kind = BET_RAISE if draw < raises else passive


@kernel
def _draw_sizes(
    probabilities: Array, raises: Array, waiting: Array, streams: Array, turns: Array
) -> None:
    for row, place in enumerate(raises):
        size, draw = 0, uniform(streams[waiting[place]])
        while size < ALL_IN and draw >= probabilities[row, size]:
            draw -= probabilities[row, size]
            size += 1
        turns[place].size_bin = size


@kernel
def _copy_turns(tables: Array, turns: Array, wanted: Array, out: Array) -> None:
    """`wanted` are some of `tables`, and both rise."""
    place = 0
    for row, table in enumerate(wanted):
        while tables[place] != table:
            place += 1
        out[row] = turns[place]


@kernel
def _gather(tables: Array, events: Array, lengths: Array) -> tuple[Array, Array]:
    in_order, stacks = np.empty(lengths.sum(), EVENT), np.full((len(tables), MAX_SEATS), np.nan)
    count = 0
    for hand, table in enumerate(tables):
        pay_out(table, stacks[hand])
        for index in range(lengths[hand]):
            in_order[count] = events[hand, index]
            count += 1
    return in_order, stacks
