"""The model as dealer and every player at once: are the hands that it writes poker?"""

import copy
import re
from dataclasses import replace

import numpy as np
import torch
from transformers import PreTrainedModel

from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.vocabulary import (
    BOS,
    CARD_PATTERN,
    EOS,
    SIZE_NAMES,
    to_text,
)
from pokerbeliefs.poker.cards import CARD_NAMES, DECK_SIZE, NO_CARD, parse_cards
from pokerbeliefs.poker.events import EVENT, EVENT_CARDS, KIND_NAMES, NOBODY
from pokerbeliefs.poker.situation import new_situation, observe, size_total
from pokerbeliefs.poker.table import LEGAL, apply, new_table, start_hand

_BATCH = 250

_CARD = f"(?:{CARD_PATTERN})"
_FACE_UP = f"(?:{'|'.join(CARD_NAMES[:DECK_SIZE])})"
_EVENT = re.compile(r"(?:(p\d+) )?\b(f|cc|cbr|sm|db)\b(?: (?!p\d|db)(\S+))?")
"""A seat if any, a verb, and a size or cards if any."""


def sample_hands(model: PreTrainedModel, count: int, seed: int) -> list[str]:
    """Text from the stock `generate`, at temperature one, up to `<EOS>` or the context's end."""
    model = copy.deepcopy(model).cpu()  # So that a seed gives the same draws on every device.
    torch.manual_seed(seed)
    options = {"do_sample": True, "top_k": 0, "max_length": model.config.max_position_embeddings}
    texts = []
    for starts in torch.full((count, 1), BOS).split(_BATCH):
        rows = model.generate(starts, attention_mask=torch.ones_like(starts), **options).tolist()
        texts += [to_text(row[: row.index(EOS) + 1] if EOS in row else row) for row in rows]
    return texts


def is_well_formed(text: str, players: int) -> bool:
    """Two cards for each seat; actions, with a flop of three cards and up to two more; the end.

    >>> is_well_formed("<BOS> p1 AsAs p2 ???? p1 cbr 50% p1 cc db 2c3c4c <EOS>", 2)
    True
    >>> is_well_formed("<BOS> p1 AsKs p2 ???? p2 cc p1 cc db 2c3c p1 f <EOS>", 2)
    False
    """
    seats = [f"p{seat + 1}" for seat in range(players)]
    deal = "".join(f" {seat} {_CARD}{{2}}" for seat in seats)
    sizes = "|".join(SIZE_NAMES)
    play = f"(?: (?:{'|'.join(seats)}) (?:f|cc|cbr (?:{sizes})|sm(?: {_FACE_UP}{{2}})?))*"
    streets = f"{play}(?: db {_FACE_UP}{{3}}{play}(?: db {_FACE_UP}{play}){{0,2}})?"
    return re.fullmatch(f"<BOS>{deal}{streets} <EOS>", text) is not None


def is_legal(text: str, like: Hands) -> bool:
    """Whether a well-formed hand keeps every rule to its end, at the table of the hand `like`.

    A bet is the legal amount nearest to its bin's own.
    """
    words, players = text.split()[1:-1], int(like.players[0])
    deal, play = words[: 2 * players], " ".join(words[2 * players :])
    steps = [(seat, "dh", cards) for seat, cards in zip(deal[::2], deal[1::2], strict=True)]
    steps += _EVENT.findall(play)
    events, table, situation = np.zeros(len(steps), EVENT), new_table(), new_situation()
    start_hand(table, like.setups[0])
    for event, (seat, verb, rest) in zip(events, steps, strict=True):
        event["kind"], event["seat"] = KIND_NAMES.index(verb), int(seat[1:]) - 1 if seat else NOBODY
        cards = [] if verb == "cbr" else parse_cards(rest)
        event["cards"] = cards + [NO_CARD] * (EVENT_CARDS - len(cards))
        if verb == "cbr":
            observe(table, event["seat"], situation)
            total = max(size_total(situation, SIZE_NAMES.index(rest)), situation["min_raise_to"])
            event["amount"] = min(total, situation["all_in_total"] - (rest != "all-in"))
        if apply(table, event) != LEGAL:
            return False
    # Encoding it again checks each bet's bin, and that the hand is over.
    hand = replace(like[:1], events=events, offsets=np.array([0, len(events)]))
    return to_text(encode(hand).sequences.tokens) == text
