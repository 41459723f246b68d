"""Training examples from encoded hands: which view, which objective, and what counts in the loss.

Everything here is a function of the tokens. No label from the simulator reaches the model.
"""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.encoding import OPEN_VIEW, in_view, seat_counts, with_gaps
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.settings import ExampleSettings, LossWeights
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.questions import draw_questions, with_questions
from pokerbeliefs.model.vocabulary import (
    ANS,
    BETTING,
    FIRST_ACTION,
    FIRST_CARD,
    FIRST_SIZE,
    GAP,
    PAD,
    TOKENS,
)
from pokerbeliefs.poker.events import SHOW_MUCK


def make_batch(
    hands: Sequences, settings: ExampleSettings, seat_share: float, generator: np.random.Generator
) -> Batch:
    """Give each open-view hand a random view and objective, and perhaps questions."""
    open_rows = hands.padded()
    # Chosen without regard to the play: otherwise the view itself would foretell it.
    seats = generator.integers(seat_counts(open_rows))
    seats[generator.random(len(hands)) >= seat_share] = OPEN_VIEW
    infill = generator.random(len(hands)) < settings.infill_share
    hands = in_view(hands, seats)
    if infill.any():
        hands = _with_random_gaps(hands, infill, settings, generator)
    rows = hands.padded()
    weights = loss_weights(rows, settings.loss_weights)
    batch = Batch(rows[:, :-1], rows[:, 1:], weights[:, 1:])
    if not settings.questions.share:
        return batch
    is_asked = ~infill & (generator.random(len(hands)) < settings.questions.share)
    viewers = np.where(is_asked, seats, OPEN_VIEW)
    questions = draw_questions(open_rows, viewers, settings.questions, generator)
    return with_questions(batch, hands.lengths - 1, questions, settings.loss_weights.asked_card)


def loss_weights(rows: Array, weights: LossWeights) -> Array:
    """The weight of predicting each token of padded rows. With a gap, only the answer counts."""
    by_token = np.full(len(TOKENS), weights.other, np.float32)
    by_token[PAD] = 0
    by_token[BETTING] = weights.action
    by_token[FIRST_SIZE:FIRST_CARD] = weights.size
    by_token[FIRST_CARD:] = weights.dealt_card
    in_answer = np.cumsum(rows == ANS, axis=1) - (rows == ANS) > 0
    has_gap = (rows == GAP).any(axis=1, keepdims=True)

    # The word before a card says what it is. An answer goes on from the word before its gap.
    before_gap = np.take_along_axis(rows, (rows == GAP).argmax(axis=1)[:, None] - 1, axis=1)
    is_card = rows >= FIRST_CARD
    last_word = np.maximum.accumulate(np.where(is_card, 0, np.arange(rows.shape[1])), axis=1)
    before = np.take_along_axis(np.where(rows == ANS, before_gap, rows), last_word, axis=1)
    is_shown = is_card & (before == FIRST_ACTION + SHOW_MUCK)
    is_infilled_hole = is_card & in_answer & (before < FIRST_ACTION)
    by_place = np.select(
        [has_gap & ~in_answer, is_shown, is_infilled_hole],
        [0, weights.other, weights.infilled_hole_card],
        by_token[rows],
    )
    return by_place.astype(np.float32)


def _with_random_gaps(
    hands: Sequences, infill: Array, settings: ExampleSettings, generator: np.random.Generator
) -> Sequences:
    starts, stops = _random_spans(hands.padded(), settings.infill_words, generator)
    is_empty = generator.random(len(hands)) < settings.empty_gap_share
    starts[is_empty] = stops[is_empty] = hands.lengths[is_empty] - 1
    stops[~infill] = -1
    return with_gaps(hands, starts, stops, answered=True)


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
