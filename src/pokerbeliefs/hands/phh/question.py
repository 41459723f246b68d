"""A PHH hand put as a question: it stops before a decision, or has `<GAP>` in one action."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pokerbeliefs.core.arrays import Record
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files.entry import Entry
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.assembly import legal_hands
from pokerbeliefs.hands.phh.fields import NO_LIMIT_HOLDEM, parse_hand
from pokerbeliefs.hands.phh.money import to_number
from pokerbeliefs.hands.phh.notation import parse_action
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.poker.events import MAX_SEATS, NOBODY
from pokerbeliefs.poker.situation import POT_FRACTIONS, SIZES, size_total

GAP_WORD = "<GAP>"

_POT_SIZED = POT_FRACTIONS.index(1.0)


class Question(NamedTuple):
    hand: Hands
    """The hand, with a legal stand-in for what is asked, so that the pot can be followed."""
    event: int
    """Which event the stand-in is."""
    given_words: list[str] | None
    """That action's words before its `<GAP>`. None if the question is what happens next."""

    @property
    def kind(self) -> int:
        return int(self.hand.events["kind"][self.event])


def read_question(entry: Entry) -> Question:
    with _fields_of(entry) as fields:
        written = fields.get("actions")
        texts = [str(text).partition("#")[0] for text in written] if type(written) is list else []
        if gaps := [index for index, text in enumerate(texts) if GAP_WORD in text]:
            return _gap_question(fields, texts, gaps)
        hand = _with_next_check_or_call(fields)
        if hand is None:
            raise InputError("no player is due to act, and no action has a <GAP>")
        return Question(hand, len(hand.events) - 1, None)


def read_hand(entry: Entry) -> Hands:
    with _fields_of(entry) as fields:
        return _legal_hand(fields)


def read_so_far(entry: Entry) -> tuple[Hands, int]:
    """A hand, and how many events it has. If a player is due to act, a stand-in call follows."""
    with _fields_of(entry) as fields:
        hand = _legal_hand(fields)
        return _with_next_check_or_call(fields) or hand, len(hand.events)


@contextmanager
def _fields_of(entry: Entry) -> Iterator[dict[str, Any]]:
    """Any error about them names the hand."""
    try:
        if (fields := entry.fields()).get("variant") != NO_LIMIT_HOLDEM:
            raise InputError(f"the hand's variant should be {NO_LIMIT_HOLDEM}, no-limit hold'em")
        yield fields
    except InputError as error:
        raise InputError(f"{entry.source}: {error}") from None


def _legal_hand(fields: dict[str, Any]) -> Hands:
    hand, faults = legal_hands([parse_hand(fields, "")])
    if faults:
        raise faults[0]
    return hand


def _with_next_check_or_call(fields: dict[str, Any]) -> Hands | None:
    actor = replay(_legal_hand(fields)).outcomes["actor"][0]
    if actor == NOBODY:
        return None
    return _legal_hand(fields | {"actions": [*fields["actions"], f"p{actor + 1} cc"]})


def _gap_question(fields: dict[str, Any], texts: list[str], gaps: list[int]) -> Question:
    *given, last = texts[gaps[0]].split()
    if len(gaps) > 1 or last != GAP_WORD or GAP_WORD in given:
        raise InputError("there should be one <GAP>, as the last word of its action")
    before, after = texts[: gaps[0]], texts[gaps[0] + 1 :]
    refusals = []
    for stand_in in _stand_ins(_with_next_check_or_call(fields | {"actions": before})):
        words = stand_in.split()
        if words[: len(given)] == given and len(words) > len(given):
            try:
                hand = _legal_hand(fields | {"actions": [*before, stand_in, *after]})
                return Question(hand, len(list(filter(parse_action, before))), given)
            except InputError as error:
                refusals.append(f"; with {stand_in!r}, {error}")
    raise InputError("nothing in the <GAP> makes the hand legal" + "".join(refusals[:1]))


def _stand_ins(called: Hands | None) -> Iterator[str]:
    """Actions that might fill a gap. `called` ends with the player due, if any, calling."""
    if called is None:
        yield from ("d db ??????", "d db ??")
        for seat in range(1, MAX_SEATS + 1):
            yield from (f"d dh p{seat} ????", f"p{seat} sm ????")
        return
    decision: Record = replay(called).decisions[-1]
    player = f"p{decision['seat'] + 1}"
    yield from (f"{player} cc", f"{player} f")
    sizes = sorted(range(SIZES), key=lambda size: abs(size - _POT_SIZED))
    for total in (*(size_total(decision, size) for size in sizes), decision["min_raise_to"]):
        yield f"{player} cbr {to_number(int(total), int(called.decimals[0]))}"
