"""The game's whole alphabet, in a fixed order, and the text form of tokens.

A hand reads like PHH without the dealer's `d` and `dh`, and with bets binned by pot size:

    <BOS> p1 AsKd p2 ???? p2 cbr 75% p1 cc db 2c7h9c p1 cc p2 cbr all-in p1 f <EOS>
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.poker.cards import CARD_NAMES, DECK_SIZE, RANKS, SUITS, UNKNOWN
from pokerbeliefs.poker.events import BETTING_KINDS, DEAL_BOARD, KIND_NAMES, MAX_SEATS, SHOW_MUCK
from pokerbeliefs.poker.situation import POT_FRACTIONS

SPECIAL_TOKENS = ("<PAD>", "<BOS>", "<EOS>", "<GAP>", "<ANS>")
ACTION_NAMES = KIND_NAMES[: SHOW_MUCK + 1]
SIZE_NAMES = (*(f"{fraction:.0%}" for fraction in POT_FRACTIONS), "all-in")
TOKENS = (
    *SPECIAL_TOKENS,
    *(f"p{seat + 1}" for seat in range(MAX_SEATS)),
    *ACTION_NAMES,
    KIND_NAMES[DEAL_BOARD],
    *SIZE_NAMES,
    *CARD_NAMES,
)

PAD, BOS, EOS, GAP, ANS = range(len(SPECIAL_TOKENS))
FIRST_SEAT = TOKENS.index("p1")
FIRST_ACTION = TOKENS.index(ACTION_NAMES[0])
BOARD = TOKENS.index(KIND_NAMES[DEAL_BOARD])
FIRST_SIZE = TOKENS.index(SIZE_NAMES[0])
FIRST_CARD = TOKENS.index(CARD_NAMES[0])
HIDDEN = FIRST_CARD + UNKNOWN
CARDS = slice(FIRST_CARD, HIDDEN)
BETTING = slice(FIRST_ACTION, FIRST_ACTION + BETTING_KINDS)
"""The tokens of fold, check or call, and bet or raise."""

CARD_PATTERN = "|".join(map(re.escape, CARD_NAMES))


def to_text(tokens: Iterable[int]) -> str:
    """Tokens as words. Cards side by side make one word, as in PHH.

    >>> to_text([FIRST_SEAT, FIRST_CARD, HIDDEN, EOS])
    'p1 2c?? <EOS>'
    """
    return "".join(to_words(tokens))


def to_words(tokens: Iterable[int]) -> Iterator[str]:
    """Each token's part of the text, with any space before it."""
    after_card = False
    for place, token in enumerate(tokens):
        is_card = token >= FIRST_CARD
        yield TOKENS[token] if place == 0 or (is_card and after_card) else f" {TOKENS[token]}"
        after_card = is_card


def card_parts() -> Array:
    """(tokens, ranks + suits): a one for each card token's rank and another for its suit."""
    parts = np.zeros((len(TOKENS), len(RANKS) + len(SUITS)), np.float32)
    ranks, suits = np.divmod(np.arange(DECK_SIZE), len(SUITS))
    parts[FIRST_CARD + np.arange(DECK_SIZE), ranks] = 1
    parts[FIRST_CARD + np.arange(DECK_SIZE), len(RANKS) + suits] = 1
    return parts
