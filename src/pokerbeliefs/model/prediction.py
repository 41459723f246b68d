"""A model's answer to a question about one hand."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pokerbeliefs.beliefs.ranges import HOLDING_NAMES
from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.phh.question import Question
from pokerbeliefs.hands.showdown_cards import with_showdown_cards
from pokerbeliefs.hands.viewers import first_seats, known_seats, natural_viewers
from pokerbeliefs.model.abilities import Ability, abilities, require
from pokerbeliefs.model.asking import as_questions, holding_log_probabilities
from pokerbeliefs.model.encoding import OPEN_VIEW, cards_seen, encode, in_view, with_gaps
from pokerbeliefs.model.folders import reads_text
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.stream import CausalModel, next_token_log_probabilities
from pokerbeliefs.model.vocabulary import (
    BETTING,
    BOARD,
    EOS,
    FIRST_ACTION,
    FIRST_CARD,
    FIRST_SEAT,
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

_CANDIDATES_SHOWN = 5
_TO_FILL = {DEAL_BOARD: Ability.DEALING, BET_RAISE: Ability.SIZES, SHOW_MUCK: Ability.SHOWS}


def abilities_needed(question: Question, seat: int, has: set[Ability]) -> set[Ability]:
    """Of a model that `has` these, since some questions can be put in two ways."""
    view = set() if seat == OPEN_VIEW else {Ability.SEAT_VIEW}
    if question.given_words is None:
        return view | {Ability.NEXT_TOKEN}
    if question.kind == DEAL_HOLE:
        by_infill = Ability.HOLE_INFILL in has and Ability.QUESTIONS not in has
        return view | {Ability.HOLE_INFILL} if by_infill else {Ability.QUESTIONS}
    # No hand in training stops at its gap, so one that does is better continued than filled in.
    is_last = question.event == len(question.hand.events) - 1
    way = Ability.NEXT_TOKEN if is_last and Ability.NEXT_TOKEN in has else Ability.INFILL
    return view | {way, _TO_FILL.get(question.kind, way)}


def can_answer(question: Question, seat: int, folder: Path) -> bool:
    return abilities_needed(question, seat, has := abilities(folder)) <= has


def answer(folder: Path, question: Question, seat: int = OPEN_VIEW) -> Iterator[str]:
    """Lines of text: what the model read, and what it predicts. `seat` hides the others' cards."""
    if seat >= question.hand.players[0]:
        raise InputError(f"the hand has no p{seat + 1}")
    if question.given_words is not None and reads_text(folder):
        raise InputError("a language model is asked only for the next action, and fills no gap")
    require(folder, needed := abilities_needed(question, seat, has := abilities(folder)))
    if Ability.QUESTIONS in needed:
        return _hidden_cards(load_model(folder), question, seat)
    encoding = encode(with_showdown_cards(question.hand))
    tokens = in_view(encoding.sequences, np.array([seat]))
    model, start = load_model(folder), encoding.positions[question.event]
    if question.given_words is None:
        return _next_action(model, _prefix(tokens, start + 1), Ability.SIZES in has)
    return _gap(model, question, tokens, start, by_infill=Ability.NEXT_TOKEN not in needed)


def _next_action(model: CausalModel, prefix: Sequences, with_sizes: bool) -> Iterator[str]:
    yield to_text(prefix.tokens)
    moves = next_moves(model, prefix, with_sizes)
    yield from (f"{chance:7.1%}  {move}" for move, chance in moves.items())


def _gap(
    model: CausalModel, question: Question, tokens: Sequences, start: int, by_infill: bool
) -> Iterator[str]:
    event = question.hand.events[question.event]
    words = 1 if event["kind"] in (DEAL_HOLE, DEAL_BOARD) else 2 + (event["kind"] == BET_RAISE)
    stop = start + words + np.count_nonzero(event["cards"] != NO_CARD)
    given = sum(word not in ("d", "dh") for word in question.given_words or ())
    if by_infill:
        asked = with_gaps(tokens, np.array([start + given]), np.array([stop]), answered=False)
    else:
        asked = _prefix(tokens, start + given)
    filled, in_form = _fill(model, asked, event, tokens.tokens[start : start + given].tolist())
    yield to_text(asked.tokens)
    yield f"Answer: {to_text(filled[given:])}"
    yield "Its first token:"
    probabilities = _next_token(model, asked)
    for token in np.argsort(-probabilities)[:_CANDIDATES_SHOWN]:
        yield f"{probabilities[token]:7.1%}  {TOKENS[token]}"
    yield f"Only tokens that can stand in this gap were taken. The model gives them {in_form:.0%}."


def _fill(
    model: CausalModel, asked: Sequences, stand_in: Record, words: list[int]
) -> tuple[list[int], float]:
    """The event that begins with `words`, by the likeliest token each time that can stand there.

    Also gives the product of the chances that the model gave to such tokens.
    """
    in_form = 1.0
    while len(allowed := _allowed_next(stand_in, words, cards_seen(asked)[0])):
        probabilities = _next_token(model, asked)[allowed]
        words = [*words, int(allowed[probabilities.argmax()])]
        in_form *= probabilities.sum()
        asked = asked.followed_by(np.array([words[-1:]]))
    return words, in_form


def _allowed_next(stand_in: Record, words: list[int], is_seen: Array) -> Array:
    """The tokens that may follow `words` in an event of the stand-in's sort. None once it ends."""
    kind, seat = stand_in["kind"], FIRST_SEAT + stand_in["seat"]
    cards = FIRST_CARD + np.flatnonzero(~is_seen | (kind == SHOW_MUCK))
    dealt = [cards] * np.count_nonzero(stand_in["cards"] != NO_CARD)
    sizes = [range(FIRST_SIZE, FIRST_CARD)] * (FIRST_ACTION + BET_RAISE in words)
    form = {
        DEAL_BOARD: [[BOARD], *dealt],
        DEAL_HOLE: [[seat], *dealt],
        SHOW_MUCK: [[seat], [FIRST_ACTION + SHOW_MUCK], *dealt],
    }.get(kind, [[seat], range(BETTING.start, BETTING.stop), *sizes])
    return np.array(form[len(words)] if len(words) < len(form) else [], int)


def _prefix(tokens: Sequences, length: int) -> Sequences:
    return tokens.pieces(np.array([0]), np.array([length]))


def _hidden_cards(model: CausalModel, question: Question, viewer: int) -> Iterator[str]:
    """Asked from one other seat, at the hand's end or just before the player shows."""
    hand, encoding = question.hand, encode(with_showdown_cards(question.hand))
    player = hand.events["seat"][question.event]
    others = known_seats(hand) & (np.arange(MAX_SEATS) != player)
    viewer = first_seats(natural_viewers(hand, others))[0] if viewer == OPEN_VIEW else viewer
    if viewer == NOBODY or not others[0, viewer]:
        raise InputError(
            f"p{player + 1}'s cards are asked for from the seat of another player, whose own cards"
            " must be given"
        )
    tokens = in_view(encoding.sequences, np.array([viewer]))
    shows = (hand.events["kind"] == SHOW_MUCK) & (hand.events["seat"] == player)
    end = int(min([np.count_nonzero(tokens.tokens != EOS), *encoding.positions[shows]]))
    asked = as_questions(_prefix(tokens, end), np.array([player]))
    chances = np.exp(holding_log_probabilities(model, asked)[0])
    likeliest = np.argsort(-chances)[:_CANDIDATES_SHOWN]
    yield to_text(asked.tokens)
    yield f"Answer: {HOLDING_NAMES[likeliest[0]]}"
    yield f"The likeliest of {len(chances):,} holdings:"
    yield from (f"{chances[holding]:7.2%}  {HOLDING_NAMES[holding]}" for holding in likeliest)


def next_moves(model: CausalModel, prefix: Sequences, with_sizes: bool) -> dict[str, float]:
    """The probability of each move after a prefix that ends with a seat token, legal or not."""
    actions = _next_token(model, prefix)[FIRST_ACTION:]
    moves = {"f": actions[FOLD], "cc": actions[CHECK_CALL]}
    if with_sizes:
        sizes = _next_token(model, prefix.followed_by(np.array([[FIRST_ACTION + BET_RAISE]])))
        for size, name in enumerate(SIZE_NAMES):
            moves[f"cbr {name}"] = actions[BET_RAISE] * sizes[FIRST_SIZE + size]
    else:
        moves["cbr"] = actions[BET_RAISE]
    return moves | {"anything else": max(1 - sum(moves.values()), 0)}


def _next_token(model: CausalModel, sequence: Sequences) -> Array:
    return np.exp(next_token_log_probabilities(model, ReadPoints.at_ends(sequence))[0])
