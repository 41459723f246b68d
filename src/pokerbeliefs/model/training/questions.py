"""Questions about hidden cards, hung off a batch of hands as branches.

The best answer is the posterior only if being asked tells nothing. So each place is drawn on its
own, with a chance that the viewer could work out there. Drawing a fixed number from each hand
would favour the hands that end early.
"""

from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.encoding import event_starts, hole_positions, seat_counts
from pokerbeliefs.model.settings import QuestionSettings
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.vocabulary import ANS, FIRST_ACTION, FIRST_SEAT, HIDDEN
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, MAX_SEATS, SHOW_MUCK


class Questions(NamedTuple):
    """By hand, and within a hand the later first."""

    hands: Array
    positions: Array
    """Of `<ANS>`. The question sees the tokens of its hand that come before."""
    seats: Array
    cards: Array
    """(questions, 2) the answer's tokens, in random order."""


def draw_questions(
    rows: Array, viewers: Array, settings: QuestionSettings, generator: np.random.Generator
) -> Questions:
    """For padded hands in the open view. A hand whose viewer is negative gets none."""
    hands, starts = np.nonzero(event_starts(rows) & (viewers >= 0)[:, None])
    # A hand's first event has no predecessor, and is given itself.
    follows = np.diff(hands, prepend=-1) == 0
    previous = np.where(follows, np.roll(starts, 1), starts)
    actors = rows[hands, previous] - FIRST_SEAT
    kinds = rows[hands, np.minimum(previous + 1, rows.shape[1] - 1)] - FIRST_ACTION

    showed_at = np.full((len(rows), MAX_SEATS), rows.shape[1])
    shows = follows & (kinds == SHOW_MUCK)
    np.minimum.at(showed_at, (hands[shows], actors[shows]), previous[shows])

    draws = generator.random((2, len(hands)))
    has_acted = follows & np.isin(kinds, (CHECK_CALL, BET_RAISE))
    of_actor = np.flatnonzero(has_acted & (draws[0] < settings.after_action))
    of_anyone = np.flatnonzero(draws[1] < settings.after_any_event)
    players = seat_counts(rows)[hands[of_anyone]]
    opponents = (viewers[hands[of_anyone]] + generator.integers(1, players)) % players
    places = np.concatenate([of_actor, of_anyone])
    hands, starts, seats = hands[places], starts[places], np.append(actors[of_actor], opponents)

    cards = generator.permuted(rows[hands[:, None], hole_positions(seats)], axis=1)
    is_hidden = (seats != viewers[hands]) & (starts <= showed_at[hands, seats])
    order = np.lexsort((-starts, hands))
    order = order[(is_hidden & (cards != HIDDEN).all(axis=1))[order]]
    return Questions(hands[order], starts[order], seats[order], cards[order])


def with_questions(batch: Batch, lengths: Array, questions: Questions, weight: float) -> Batch:
    """Each row's `lengths` inputs, and then its questions, each as far as its first card."""
    hands = questions.hands
    text = np.column_stack(
        [np.full(len(hands), ANS), FIRST_SEAT + questions.seats, questions.cards]
    )
    steps = np.arange(text.shape[1] - 1)
    earlier = np.arange(len(hands)) - np.searchsorted(hands, hands)
    columns = (lengths[hands] + len(steps) * earlier)[:, None] + steps
    width = max(lengths.max(), columns.max(initial=0) + 1)

    inputs, targets, weights = (
        np.pad(part, ((0, 0), (0, width - part.shape[1])))
        for part in (batch.inputs, batch.targets, batch.weights)
    )
    positions = np.where(np.arange(width) < lengths[:, None], np.arange(width), 0)
    at = hands[:, None], columns
    inputs[at], targets[at] = text[:, :-1], text[:, 1:]
    # Whom the question names is not the model's to predict.
    weights[at], positions[at] = (0, weight, weight), questions.positions[:, None] + steps
    return Batch(inputs, targets, weights, positions)
