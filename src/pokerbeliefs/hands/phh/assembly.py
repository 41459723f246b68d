"""Parsed PHH hands made into `Hands`, and checked against the rules."""

import numpy as np

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.hands.phh.fields import SEAT_FIELDS, ParsedHand
from pokerbeliefs.hands.phh.money import (
    INEXACT,
    INEXACT_REASON,
    decimals_needed,
    to_chips,
    without_noise,
)
from pokerbeliefs.hands.phh.notation import AS_DEALT
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.poker.cards import HOLE_SIZE, NO_CARD, UNKNOWN
from pokerbeliefs.poker.events import DEAL_HOLE, EVENT, MAX_SEATS, SETUP, UNLIMITED
from pokerbeliefs.poker.table import FAULTS


def legal_hands(parsed: list[ParsedHand]) -> tuple[Hands, dict[int, InputError]]:
    """The legal hands, with finishing stacks filled in; and the others' faults, by their places."""
    hands = to_hands(parsed)
    outcomes = replay(hands, allow_faults=True).outcomes
    refused = (hands.decimals == INEXACT) | (outcomes["fault"] > 0)
    faults: dict[int, InputError] = {}
    for index in np.flatnonzero(refused).tolist():
        hand, outcome = parsed[index], outcomes[index]
        if hands.decimals[index] == INEXACT:
            faults[index] = InputError(INEXACT_REASON)
        else:
            faults[index] = hand.error_at(outcome["events_played"], FAULTS[outcome["fault"]])

    money = outcomes["stacks"] / 10.0 ** hands.decimals[:, None]
    money[hands.setups["stacks"] == UNLIMITED] = np.inf
    missing = np.isnan(hands.finishing_stacks) & (np.arange(MAX_SEATS) < hands.players[:, None])
    np.copyto(hands.finishing_stacks, money, where=missing & outcomes["decided"][:, None])
    return hands[~refused] if faults else hands, faults


def to_hands(parsed: list[ParsedHand]) -> Hands:
    """Legal or not. A hand whose amounts cannot be whole chips has `decimals` of `INEXACT`."""
    sources, players, trims_antes, packed_money, packed_events, extras, _ = zip(
        *parsed, strict=True
    )
    events = np.frombuffer(bytearray().join(packed_events), EVENT)
    lengths = np.array(list(map(len, packed_events))) // EVENT.itemsize
    offsets = offsets_of(lengths)
    _show_what_was_dealt(events, offsets)

    money = np.frombuffer(bytearray().join(packed_money)).reshape(len(parsed), -1)
    antes, blinds, stacks, finishing = np.split(money[:, :-1], len(SEAT_FIELDS), axis=1)
    unlimited = stacks == np.inf
    stacks[unlimited] = 0
    bets = events["amount"].view(float).copy()
    decimals = decimals_needed(np.hstack([antes, blinds, stacks, money[:, -1:]]), bets, offsets)

    events["amount"] = to_chips(bets, np.repeat(decimals, lengths))
    setups = np.zeros(len(parsed), SETUP)
    setups["players"], setups["trims_antes"] = players, trims_antes
    setups["min_bet"] = to_chips(money[:, -1], decimals)
    for name, amounts in {"antes": antes, "blinds": blinds, "stacks": stacks}.items():
        setups[name] = to_chips(amounts, decimals[:, None])
    setups["stacks"][unlimited] = UNLIMITED
    styles = np.full((len(parsed), MAX_SEATS), NO_STYLE, np.int16)
    texts = np.array(sources, object), np.array(extras, object)
    return Hands(events, offsets, setups, decimals, without_noise(finishing), styles, *texts)


@kernel
def _show_what_was_dealt(events: Array, offsets: Array) -> None:
    for hand in range(len(offsets) - 1):
        for index in range(offsets[hand], offsets[hand + 1]):
            show = events[index]
            if show.cards[0] != AS_DEALT:
                continue
            show.cards[:HOLE_SIZE], found = UNKNOWN, 0
            for deal in events[offsets[hand] : index]:
                for card in deal.cards:
                    is_own = deal.kind == DEAL_HOLE and deal.seat == show.seat
                    if is_own and card != NO_CARD and found < HOLE_SIZE:
                        show.cards[found] = card
                        found += 1
