"""Training examples from encoded hands: which view, which objective, and what counts in the loss.

Everything here is a function of the tokens. No label from the simulator reaches the model.
"""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.encoding import OPEN_VIEW, in_view, with_gaps
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.settings import ExampleSettings, LossWeights
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.vocabulary import (
    ANS,
    BETTING,
    FIRST_ACTION,
    FIRST_CARD,
    FIRST_SEAT,
    FIRST_SIZE,
    PAD,
    TOKENS,
)
from pokerbeliefs.poker.events import SHOW_MUCK


def make_batch(
    hands: Sequences, settings: ExampleSettings, seat_share: float, generator: np.random.Generator
) -> Batch:
    """Give each open-view hand a random view and objective."""
    rows = hands.padded()
    seats = _random_seats(rows, generator)
    seats[generator.random(len(hands)) >= seat_share] = OPEN_VIEW
    infill = generator.random(len(hands)) < settings.infill_share
    hands = in_view(hands, seats)
    if infill.any():
        starts, stops = _random_spans(rows, settings.infill_words, generator)
        is_empty = generator.random(len(hands)) < settings.empty_gap_share
        starts[is_empty] = stops[is_empty] = hands.lengths[is_empty] - 1
        stops[~infill] = -1
        hands = with_gaps(hands, starts, stops, answered=True)
    rows = hands.padded()
    weights = loss_weights(rows, settings.loss_weights)
    weights[infill] *= np.cumsum(rows[infill] == ANS, axis=1) - (rows[infill] == ANS) > 0
    return Batch(rows[:, :-1], rows[:, 1:], weights[:, 1:])


def loss_weights(rows: Array, weights: LossWeights) -> Array:
    """The weight of predicting each token of padded rows. Cards that are shown count as `other`."""
    by_token = np.full(len(TOKENS), weights.other, np.float32)
    by_token[PAD] = 0
    by_token[BETTING] = weights.action
    by_token[FIRST_SIZE:FIRST_CARD] = weights.size
    by_token[FIRST_CARD:] = weights.dealt_card
    is_card = rows >= FIRST_CARD
    word_before = np.maximum.accumulate(np.where(is_card, 0, np.arange(rows.shape[1])), axis=1)
    shown = is_card & (np.take_along_axis(rows, word_before, axis=1) == FIRST_ACTION + SHOW_MUCK)
    return np.where(shown, np.float32(weights.other), by_token[rows])


def _random_seats(rows: Array, generator: np.random.Generator) -> Array:
    # Chosen without regard to the play: otherwise the view itself would foretell it.
    is_seat = (rows >= FIRST_SEAT) & (rows < FIRST_ACTION)
    return generator.integers((rows * is_seat).max(axis=1) - FIRST_SEAT + 1)


def _random_spans(
    rows: Array, most_words: int, generator: np.random.Generator
) -> tuple[Array, Array]:
    """Token bounds of one to `most_words` whole words in each row, never its first or last."""
    is_card = rows >= FIRST_CARD
    word = np.cumsum((rows != PAD) & ~(is_card & np.roll(is_card, 1, axis=1)), axis=1) - 1
    last_word = word[:, -1]
    first = generator.integers(1, np.maximum(last_word, 2))
    after = np.minimum(first + generator.integers(1, most_words + 1, len(rows)), last_word)
    return (word < first[:, None]).sum(axis=1), (word < after[:, None]).sum(axis=1)
