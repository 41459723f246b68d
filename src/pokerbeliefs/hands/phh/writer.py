"""PHH files out."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import rtoml

from pokerbeliefs.core.files import replacing
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.fields import NO_LIMIT_HOLDEM
from pokerbeliefs.hands.phh.money import to_number
from pokerbeliefs.hands.phh.notation import format_action
from pokerbeliefs.poker.events import EVENT_CARDS


def write_phh(chunks: Hands | Iterable[Hands], path: Path) -> None:
    """Write hands, or chunks of them as they come, to one `.phhs` file with keys from 1."""
    hands = chain.from_iterable(map(phh_fields, [chunks] if isinstance(chunks, Hands) else chunks))
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for key, fields in enumerate(hands, start=1):
            file.write(rtoml.dumps({str(key): fields}) + "\n")


def phh_fields(hands: Hands) -> Iterator[dict[str, Any]]:
    """Each hand's PHH fields."""
    columns = [hands.events[name].tolist() for name in ("amount", "kind", "seat")]
    cards = hands.events["cards"].view(f"V{EVENT_CARDS}").ravel().tolist()
    events = list(zip(*columns, cards, strict=True))
    for hand, setup in enumerate(hands.setups):
        players, decimals = int(setup["players"]), int(hands.decimals[hand])
        antes, blinds, stacks = (
            [to_number(chips, decimals) for chips in setup[name][:players].tolist()]
            for name in ("antes", "blinds", "stacks")
        )
        order = -1 if players == 2 else 1
        played = events[hands.offsets[hand] : hands.offsets[hand + 1]]
        fields = {
            "variant": NO_LIMIT_HOLDEM,
            "ante_trimming_status": bool(setup["trims_antes"]),
            "antes": antes[::order],
            "blinds_or_straddles": blinds[::order],
            "min_bet": to_number(int(setup["min_bet"]), decimals),
            "starting_stacks": stacks,
            "actions": [format_action(*event, decimals) for event in played],
        }
        finishing = hands.finishing_stacks[hand, :players].tolist()
        if not math.isnan(finishing[0]):
            fields["finishing_stacks"] = [int(s) if s.is_integer() else s for s in finishing]
        yield fields | other_fields(hands, hand)


def other_fields(hands: Hands, hand: int) -> dict[str, Any]:
    """Those that the rules do not need, such as the players' names."""
    return rtoml.loads(hands.extras[hand] or "")


def player_names(hands: Hands, hand: int) -> list[str]:
    """One for each seat. They are empty unless the hand lists them all."""
    names, players = other_fields(hands, hand).get("players"), int(hands.players[hand])
    has_names = isinstance(names, list) and len(names) == players
    return [str(name) for name in names or ()] if has_names else [""] * players
