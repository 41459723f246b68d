"""The one path from hands to token ids, and the views and gaps made from those ids.

Every hand opens with `<BOS>` and then each seat's token and two cards, in seat order. A view
only swaps cards there for the placeholder, so an event sits at the same token in all views.
Cards that are known only from a showdown stay hidden there, or they would foretell it.
"""

from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import Replay, replay
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import (
    ANS,
    BOARD,
    BOS,
    CARDS,
    EOS,
    FIRST_ACTION,
    FIRST_CARD,
    FIRST_SEAT,
    FIRST_SIZE,
    GAP,
    HIDDEN,
    TOKENS,
)
from pokerbeliefs.poker.cards import HOLE_SIZE, NO_CARD
from pokerbeliefs.poker.events import BET_RAISE, DEAL_BOARD, DEAL_HOLE, EVENT_CARDS, MAX_SEATS

OPEN_VIEW = -1
"""In place of a seat: show everyone's cards."""
TOKENS_PER_SEAT = 1 + HOLE_SIZE

_GAP_OVERHEAD = 3  # <GAP>, <ANS> and the <EOS> that ends an answer.
_MOST_PER_EVENT = 2 + EVENT_CARDS


class Encoding(NamedTuple):
    sequences: Sequences
    """Each hand in the open view."""
    positions: Array
    """(events,) where each event starts in its hand: for a player's action, the seat token."""


def encode(hands: Hands, played: Replay | None = None) -> Encoding:
    """Encode hands. Pass their replay if you have it already."""
    outcomes, decisions = replay(hands) if played is None else played
    sizes = np.zeros(len(hands.events), np.int8)
    sizes[decisions["event"]] = decisions["size_bin"]
    tokens, offsets, positions = _encode(
        hands.events, hands.offsets, hands.players.copy(), sizes, outcomes
    )
    return Encoding(Sequences(tokens, offsets), positions)


def tokens_needed(hands: Sequences) -> Array:
    return hands.lengths + _GAP_OVERHEAD


def fits_context(hands: Sequences, context: int) -> Array:
    """Which hands the model can read whole, with a gap too. Others are left out, never cut."""
    return tokens_needed(hands) <= context


def in_view(sequences: Sequences, seats: Array) -> Sequences:
    """Hide every seat's hole cards but one's, for seats (sequences,). Later shows stay."""
    tokens = sequences.tokens.copy()
    _hide_others(tokens, sequences.offsets, seats.astype(np.int64))
    return Sequences(tokens, sequences.offsets)


def action_tokens(decisions: Array) -> Array:
    """How many tokens follow each betting decision's seat token."""
    return 1 + (decisions["kind"] == BET_RAISE)


def hole_positions(seats: Array) -> Array:
    """(rows, 2) where each seat's cards sit in a hand."""
    return 2 + TOKENS_PER_SEAT * seats.astype(np.int64)[:, None] + np.arange(HOLE_SIZE)


def seat_counts(rows: Array) -> Array:
    """How many players each of some padded hands has."""
    is_seat = (rows >= FIRST_SEAT) & (rows < FIRST_ACTION)
    return (rows * is_seat).max(axis=1) - FIRST_SEAT + 1


def event_starts(rows: Array) -> Array:
    """A mask over padded hands: where each event after the deal starts, and where `<EOS>` is."""
    is_action = (rows >= FIRST_ACTION) & (rows < BOARD)
    return np.roll(is_action, -1, axis=1) | (rows == BOARD) | (rows == EOS)


def cards_seen(sequences: Sequences) -> Array:
    """(sequences, 52): which cards each sequence shows."""
    occurs = np.zeros((len(sequences), len(TOKENS)), bool)
    occurs[np.repeat(np.arange(len(sequences)), sequences.lengths), sequences.tokens] = True
    return occurs[:, CARDS]


def with_gaps(sequences: Sequences, starts: Array, stops: Array, answered: bool) -> Sequences:
    """Put `<GAP>` in place of each span and end with `<ANS>`; if `answered`, the span follows.

    An answer ends with `<EOS>`. A sequence whose span stops before it starts stays as it is.
    """
    growth = _GAP_OVERHEAD if answered else _GAP_OVERHEAD - 1 - (stops - starts)
    offsets = offsets_of(sequences.lengths + (stops >= starts) * growth)
    tokens = _move_spans(sequences.tokens, sequences.offsets, starts, stops, offsets, answered)
    return Sequences(tokens, offsets)


@kernel
def _encode(
    events: Array, hand_offsets: Array, players: Array, sizes: Array, outcomes: Array
) -> tuple[Array, Array, Array]:
    room = _MOST_PER_EVENT * len(events) + (2 + TOKENS_PER_SEAT * MAX_SEATS) * len(players)
    tokens = np.empty(room, np.uint8)
    offsets = np.zeros(len(players) + 1, np.int64)
    positions = np.empty(len(events), np.int64)
    end, dealt = 0, np.empty(MAX_SEATS, np.int64)
    for hand in range(len(players)):
        tokens[end], dealt[:] = BOS, 0
        end += 1
        for seat in range(players[hand]):
            tokens[end] = FIRST_SEAT + seat
            tokens[end + 1 : end + TOKENS_PER_SEAT] = HIDDEN
            end += TOKENS_PER_SEAT

        for index in range(hand_offsets[hand], hand_offsets[hand + 1]):
            event = events[index]
            if event.kind == DEAL_HOLE:
                positions[index] = 1 + TOKENS_PER_SEAT * event.seat
                for place in range(HOLE_SIZE):
                    if event.cards[place] != NO_CARD:
                        dealt[event.seat] += 1
                        at = offsets[hand] + positions[index] + dealt[event.seat]
                        tokens[at] = FIRST_CARD + event.cards[place]
                continue
            positions[index] = end - offsets[hand]
            if event.kind == DEAL_BOARD:
                tokens[end] = BOARD
                end += 1
            else:
                tokens[end], tokens[end + 1] = FIRST_SEAT + event.seat, FIRST_ACTION + event.kind
                end += 2
            if event.kind == BET_RAISE:
                tokens[end] = FIRST_SIZE + sizes[index]
                end += 1
            for place in range(EVENT_CARDS):
                if event.cards[place] != NO_CARD:
                    tokens[end] = FIRST_CARD + event.cards[place]
                    end += 1

        if outcomes[hand].finished:
            tokens[end] = EOS
            end += 1
        offsets[hand + 1] = end
    return tokens[:end].copy(), offsets, positions


@kernel
def _hide_others(tokens: Array, offsets: Array, seats: Array) -> None:
    for row in range(len(seats)):
        if seats[row] == OPEN_VIEW:
            continue
        # The deal ends at the first seat token that no card follows.
        at = offsets[row] + 1
        while at + HOLE_SIZE < offsets[row + 1] and tokens[at] != BOARD:
            if tokens[at + 1] < FIRST_CARD:
                break
            if tokens[at] != FIRST_SEAT + seats[row]:
                tokens[at + 1 : at + TOKENS_PER_SEAT] = HIDDEN
            at += TOKENS_PER_SEAT


@kernel
def _move_spans(
    tokens: Array, offsets: Array, starts: Array, stops: Array, new_offsets: Array, answered: bool
) -> Array:
    moved = np.empty(new_offsets[-1], np.uint8)
    for row in range(len(starts)):
        old = tokens[offsets[row] : offsets[row + 1]]
        new = moved[new_offsets[row] : new_offsets[row + 1]]
        start, stop = starts[row], stops[row]
        if stop < start:
            new[:] = old
            continue
        question_end = len(old) - (stop - start) + 1
        new[:start], new[start], new[start + 1 : question_end] = old[:start], GAP, old[stop:]
        new[question_end] = ANS
        if answered:
            new[question_end + 1 : -1], new[-1] = old[start:stop], EOS
    return moved
