"""A model's answer to a question about one hand."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from transformers import GPT2LMHeadModel

from pokerbeliefs.beliefs.ranges import HOLDING_NAMES
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.project import REFERENCE_MODEL, SHIPPED_MODELS
from pokerbeliefs.hands.phh.question import Question
from pokerbeliefs.hands.viewers import first_seats, known_seats
from pokerbeliefs.model.abilities import Ability, abilities, require
from pokerbeliefs.model.asking import as_questions, holding_log_probabilities
from pokerbeliefs.model.encoding import OPEN_VIEW, encode, in_view, with_gaps
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.storage import load_model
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
from pokerbeliefs.poker.events import (
    BET_RAISE,
    CHECK_CALL,
    DEAL_BOARD,
    DEAL_HOLE,
    FOLD,
    MAX_SEATS,
    NOBODY,
    SHOW_MUCK,
)

_LONGEST_ANSWER = 16
_CANDIDATES_SHOWN = 5
_TO_FILL = {DEAL_BOARD: Ability.DEALING, BET_RAISE: Ability.SIZES, SHOW_MUCK: Ability.SHOWS}


def abilities_needed(question: Question, seat: int, has: set[Ability]) -> set[Ability]:
    """Of a model that `has` these: hole cards can be asked for in two ways."""
    view = set() if seat == OPEN_VIEW else {Ability.SEAT_VIEW}
    if question.given_words is None:
        return view | {Ability.NEXT_TOKEN, Ability.SIZES}
    if question.kind == DEAL_HOLE:
        by_infill = Ability.HOLE_INFILL in has and Ability.QUESTIONS not in has
        return view | {Ability.HOLE_INFILL} if by_infill else {Ability.QUESTIONS}
    return view | {Ability.INFILL, _TO_FILL.get(question.kind, Ability.INFILL)}


def shipped_model_for(question: Question, seat: int) -> Path:
    """The first that was trained to answer it."""
    for folder in SHIPPED_MODELS.values():
        if abilities_needed(question, seat, has := abilities(folder)) <= has:
            return folder
    return REFERENCE_MODEL


def answer(folder: Path, question: Question, seat: int = OPEN_VIEW) -> Iterator[str]:
    """Lines of text: what the model read, and what it predicts. `seat` hides the others' cards."""
    if seat >= question.hand.players[0]:
        raise InputError(f"the hand has no p{seat + 1}")
    require(folder, needed := abilities_needed(question, seat, abilities(folder)))
    if Ability.QUESTIONS in needed:
        return _hidden_cards(load_model(folder), question, seat)
    encoding = encode(question.hand)
    tokens = in_view(encoding.sequences, np.array([seat]))
    reply = _next_action if question.given_words is None else _gap
    return reply(load_model(folder), question, tokens, encoding.positions[question.event])


def _next_action(
    model: GPT2LMHeadModel, _question: Question, tokens: Sequences, start: int
) -> Iterator[str]:
    prefix = tokens.pieces(np.array([0]), np.array([start + 1]))
    yield to_text(prefix.tokens)
    yield from (f"{chance:7.1%}  {move}" for move, chance in next_moves(model, prefix).items())


def _gap(
    model: GPT2LMHeadModel, question: Question, tokens: Sequences, start: int
) -> Iterator[str]:
    event = question.hand.events[question.event]
    words = 1 if event["kind"] in (DEAL_HOLE, DEAL_BOARD) else 2 + (event["kind"] == BET_RAISE)
    stop = start + words + np.count_nonzero(event["cards"] != NO_CARD)
    start += sum(word not in ("d", "dh") for word in question.given_words or ())
    asked = with_gaps(tokens, np.array([start]), np.array([stop]), answered=False)
    yield to_text(asked.tokens)
    yield f"Answer: {to_text(fill_gap(model, asked))}"
    yield "Its first token:"
    probabilities = _next_token(model, asked)
    for token in np.argsort(-probabilities)[:_CANDIDATES_SHOWN]:
        yield f"{probabilities[token]:7.1%}  {TOKENS[token]}"


def _hidden_cards(model: GPT2LMHeadModel, question: Question, viewer: int) -> Iterator[str]:
    """Asked from one other seat, at the hand's end or just before the player shows."""
    hand, encoding = question.hand, encode(question.hand)
    player = hand.events["seat"][question.event]
    others = known_seats(hand) & (np.arange(MAX_SEATS) != player)
    viewer = first_seats(others)[0] if viewer == OPEN_VIEW else viewer
    if viewer == NOBODY or not others[0, viewer]:
        raise InputError(
            f"p{player + 1}'s cards are asked for from the seat of another player, whose own cards"
            " must be given"
        )
    tokens = in_view(encoding.sequences, np.array([viewer]))
    shows = (hand.events["kind"] == SHOW_MUCK) & (hand.events["seat"] == player)
    end = min([np.count_nonzero(tokens.tokens != EOS), *encoding.positions[shows]])
    asked = as_questions(tokens.pieces(np.array([0]), np.array([end])), np.array([player]))
    chances = np.exp(holding_log_probabilities(model, asked)[0])
    likeliest = np.argsort(-chances)[:_CANDIDATES_SHOWN]
    yield to_text(asked.tokens)
    yield f"Answer: {HOLDING_NAMES[likeliest[0]]}"
    yield f"The likeliest of {len(chances):,} holdings:"
    yield from (f"{chances[holding]:7.2%}  {HOLDING_NAMES[holding]}" for holding in likeliest)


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
