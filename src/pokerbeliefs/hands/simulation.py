"""Agents play hands.

A hand depends only on the seed, the purpose and its number, so shards of any size, on any
number of cores, hold the same hands.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.random import below, new_stream, start_item, uniform
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.poker.agents import (
    draw_styles,
    kind_probabilities,
    size_menu,
    size_probabilities,
    strength_of,
)
from pokerbeliefs.poker.cards import HOLE_SIZE, NO_CARD, card_bit, draw_card, mask_of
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
    SETUP,
    SHOW_MUCK,
)
from pokerbeliefs.poker.payout import pay_out
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.poker.situation import ALL_IN, SIZES, new_situation, observe, size_total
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

_CHUNK = 20_000
_USUAL_EVENTS = 32


def simulate(
    game: GameSettings, count: int, seed: int, purpose: str = "model", first: int = 0
) -> Hands:
    """Hands number `first` to `first + count` of the series that `seed` and `purpose` name."""
    setups = np.zeros(count, SETUP)
    setups["players"], setups["min_bet"] = game.players, game.big_blind
    setups["stacks"][:, : game.players] = game.stack
    blinds = [game.small_blind, game.big_blind]
    setups["blinds"][:, :2] = blinds[::-1] if game.players == 2 else blinds
    return play(setups, draw_styles(game.agents), seed, purpose, first)


def simulate_in_chunks(
    game: GameSettings,
    count: int,
    seed: int,
    purpose: str = "model",
    first: int = 0,
    threads: int = 1,
) -> Iterator[Hands]:
    """The same hands as `simulate`, in a fixed amount of memory."""
    stop = first + count
    starts = range(first, stop, _CHUNK)

    def chunk(start: int) -> Hands:
        return simulate(game, min(_CHUNK, stop - start), seed, purpose, start)

    if threads == 1:
        yield from map(chunk, starts)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending = []
        for start in starts:
            pending.append(pool.submit(chunk, start))
            if len(pending) > threads:
                yield pending.pop(0).result()
        yield from (future.result() for future in pending)


def play(setups: Array, population: Array, seed: int, purpose: str, first: int = 0) -> Hands:
    """Play one hand from each `SETUP` record, drawing each seat's style from `population`."""
    count = len(setups)
    styles = np.full((count, MAX_SEATS), NO_STYLE, np.int16)
    stacks = np.full((count, MAX_SEATS), np.nan)
    offsets = np.zeros(count + 1, np.int64)
    events = np.zeros(count * _USUAL_EVENTS, EVENT)
    scratch = new_table(), new_situation(), new_stream(seed, purpose)
    outputs = offsets, styles, stacks
    done = 0
    while True:
        done = _play_hands(
            setups, done, first, population, *load_equity_table(), *scratch, events, *outputs
        )
        if done == count:
            break
        events = np.concatenate([events, np.zeros_like(events)])
    nothing = np.full(count, None)
    decimals = np.zeros(count, np.int8)
    return Hands(events[: offsets[-1]], offsets, setups, decimals, stacks, styles, nothing, nothing)


@kernel
def _play_hands(
    setups: Array,
    done: int,
    first: int,
    population: Array,
    boards: Array,
    levels: Array,
    table: Record,
    situation: Record,
    stream: Record,
    events: Array,
    offsets: Array,
    styles: Array,
    stacks: Array,
) -> int:
    """Play from hand `done` until the hands or the room in `events` run out; return how far."""
    for hand in range(done, len(setups)):
        start_item(stream, first + hand)
        start_hand(table, setups[hand])
        for seat in range(table.players):
            styles[hand, seat] = below(stream, len(population))

        cursor, shown, street, row, renaming = offsets[hand], 0, -1, 0, 0
        while True:
            shower = _next_to_show(table, shown)
            if shower == NOBODY and table.phase == FINISHED:
                break
            if cursor == len(events):
                return hand
            event = events[cursor]
            if shower != NOBODY:
                _show(table, shower, event)
                shown |= 1 << shower
            elif table.phase == BETTING:
                if street != table.street:
                    street = table.street
                    row, renaming = find_board(boards, mask_of(table.board))
                seat = table.actor
                column = find_holding(table.hole[seat, 0], table.hole[seat, 1], renaming)
                observe(table, seat, situation)
                style = population[styles[hand, seat]]
                _decide(levels[row, column], situation, style, stream, event)
            else:
                _deal(table, cursor - offsets[hand], stream, event)
            if apply(table, event) != LEGAL:
                raise AssertionError("an agent broke the rules")
            cursor += 1
        offsets[hand + 1] = cursor
        pay_out(table, stacks[hand])
    return len(setups)


@kernel
def _begin(event: Record, kind: int, seat: int) -> None:
    event.kind, event.seat, event.amount = kind, seat, 0
    for place in range(EVENT_CARDS):
        event.cards[place] = NO_CARD


@kernel
def _deal(table: Record, events_so_far: int, stream: Record, event: Record) -> None:
    if table.phase == DEALING_HOLES:
        _begin(event, DEAL_HOLE, events_so_far)
        count = HOLE_SIZE
    else:
        _begin(event, DEAL_BOARD, NOBODY)
        count = BOARD_CARDS[table.street + 1] - table.board_size
    taken = table.dealt
    for place in range(count):
        event.cards[place] = draw_card(stream, taken)
        taken |= card_bit(event.cards[place])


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
def _show(table: Record, seat: int, event: Record) -> None:
    _begin(event, SHOW_MUCK, seat)
    for place in range(HOLE_SIZE):
        event.cards[place] = table.hole[seat, place]


@kernel
def _decide(level: int, situation: Record, style: Record, stream: Record, event: Record) -> None:
    strength = strength_of(level, situation)
    folds, _, raises = kind_probabilities(strength, situation, style)
    draw = uniform(stream)
    if draw >= raises:
        _begin(event, FOLD if draw < raises + folds else CHECK_CALL, situation.seat)
        return
    menu, size_mix = np.empty(SIZES), np.empty(SIZES)
    size_menu(situation, menu)
    size_probabilities(strength, situation, style, menu, size_mix)
    size, draw = 0, uniform(stream)
    while size < ALL_IN and draw >= size_mix[size]:
        draw -= size_mix[size]
        size += 1
    _begin(event, BET_RAISE, situation.seat)
    event.amount = size_total(situation, size)
