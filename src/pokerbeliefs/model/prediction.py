"""A model's answer to a question about one hand."""

from collections.abc import Iterator

import numpy as np
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.phh.question import Question
from pokerbeliefs.model.encoding import OPEN_VIEW, encode, in_view, with_gaps
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.stream import next_token_log_probabilities
from pokerbeliefs.model.vocabulary import (
    EOS,
    FIRST_ACTION,
    FIRST_SIZE,
    SIZE_NAMES,
    TOKENS,
    to_text,
)
from pokerbeliefs.poker.cards import NO_CARD
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, DEAL_BOARD, DEAL_HOLE, FOLD

_LONGEST_ANSWER = 16
_CANDIDATES_SHOWN = 5


def answer(model: GPT2LMHeadModel, question: Question, seat: int = OPEN_VIEW) -> Iterator[str]:
    """Lines of text: what the model read, and what it predicts. `seat` hides the others' cards."""
    if seat >= question.hand.players[0]:
        raise InputError(f"the hand has no p{seat + 1}")
    encoding = encode(question.hand)
    tokens, start = (
        in_view(encoding.sequences, np.array([seat])),
        encoding.positions[question.event],
    )
    if question.given_words is None:
        prefix = tokens.pieces(np.array([0]), np.array([start + 1]))
        yield to_text(prefix.tokens)
        yield from (f"{chance:7.1%}  {move}" for move, chance in next_moves(model, prefix).items())
        return

    event = question.hand.events[question.event]
    words = 1 if event["kind"] in (DEAL_HOLE, DEAL_BOARD) else 2 + (event["kind"] == BET_RAISE)
    stop = start + words + np.count_nonzero(event["cards"] != NO_CARD)
    start += sum(word not in ("d", "dh") for word in question.given_words)
    asked = with_gaps(tokens, np.array([start]), np.array([stop]), answered=False)
    yield to_text(asked.tokens)
    yield f"Answer: {to_text(fill_gap(model, asked))}"
    yield "Its first token:"
    probabilities = _next_token(model, asked)
    for token in np.argsort(-probabilities)[:_CANDIDATES_SHOWN]:
        yield f"{probabilities[token]:7.1%}  {TOKENS[token]}"


def next_moves(model: GPT2LMHeadModel, prefix: Sequences) -> dict[str, float]:
    """The probability of each move after a prefix that ends with a seat token, legal or not."""
    actions = _next_token(model, prefix)[FIRST_ACTION:]
    sizes = _next_token(model, prefix.followed_by(np.array([[FIRST_ACTION + BET_RAISE]])))
    moves = {"f": actions[FOLD], "cc": actions[CHECK_CALL]}
    for size, name in enumerate(SIZE_NAMES):
        moves[f"cbr {name}"] = actions[BET_RAISE] * sizes[FIRST_SIZE + size]
    return moves | {"anything else": max(1 - sum(moves.values()), 0)}


def fill_gap(model: GPT2LMHeadModel, asked: Sequences) -> list[int]:
    """The likeliest token each time, after a sequence that ends with `<ANS>`, until `<EOS>`."""
    filled: list[int] = []
    while len(filled) < _LONGEST_ANSWER:
        token = int(_next_token(model, asked.followed_by(np.array([filled], np.uint8))).argmax())
        if token == EOS:
            break
        filled.append(token)
    return filled


def _next_token(model: GPT2LMHeadModel, sequence: Sequences) -> Array:
    return np.exp(next_token_log_probabilities(model, ReadPoints.at_ends(sequence))[0])
