"""The site `authors`: the inputs and labels behind the paper's figures, as its code makes them.

They are short strings or whole hands, and not decisions, so they do not go through `Rows`.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.model.encoding import TOKENS_PER_SEAT, encode, fits_context, in_view
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import (
    ACTION_NAMES,
    FIRST_ACTION,
    FIRST_CARD,
    FIRST_SEAT,
    FIRST_SIZE,
    HIDDEN,
    PAD,
)
from pokerbeliefs.poker.cards import BOARD_SIZE, HOLE_SIZE, NO_CARD
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.evaluator import CATEGORIES, TRIPS, category_of, evaluate_all
from pokerbeliefs.poker.events import BET_RAISE, DEAL_BOARD, SHOW_MUCK
from pokerbeliefs.probes.balancing import LEFT_OUT, lowest_percentiles
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.probes.settings import LabelSettings

_PERCENTILE = 40
_FLOP_ENDINGS_KEPT = 0.01
"""Nearly all of the authors' hands go past the flop. Ours are thinned until they do too."""


def hand_rank_set(chunks: Iterable[Hands], split: str, most: int, seed: int) -> ProbeSet:
    """p1's cards and the last deal alone, padded to five. Classes are capped as in appendix H."""
    cards = np.concatenate([_hole_and_last_deal(hands) for hands in chunks])
    dealt = np.count_nonzero(cards != NO_CARD, axis=1) - HOLE_SIZE
    generator = np.random.default_rng(seed_sequence(seed, f"{split} last deals"))
    is_kept = (dealt == 1) | ((dealt > 1) & (generator.random(len(cards)) < _FLOP_ENDINGS_KEPT))
    ranks = category_of(evaluate_all(cards))
    chosen = generator.permutation(np.flatnonzero(is_kept & (ranks <= TRIPS)))
    chosen = chosen[lowest_percentiles(ranks[chosen], [_PERCENTILE], most) != LEFT_OUT]
    # Rows are in random order, but the rare classes would all come early.
    chosen = generator.permutation(chosen)
    inputs = _of_equal_length(_card_tokens(cards[chosen]))
    return _probe_set(split, chosen, ranks[chosen], inputs, CATEGORIES[: TRIPS + 1], (_PERCENTILE,))


def action_set(hands: Hands, split: str, most: int) -> ProbeSet:
    """One event with its verb removed, as in `p3`, `p3 75%` or `p3 AsKd`, padded to three."""
    decisions = replay(hands).decisions[:most]
    kinds = decisions["kind"]
    arguments = _card_tokens(hands.events["cards"][decisions["event"], :HOLE_SIZE])
    arguments[kinds == BET_RAISE, 0] = FIRST_SIZE + decisions["size_bin"][kinds == BET_RAISE]
    inputs = _of_equal_length(np.column_stack([FIRST_SEAT + decisions["seat"], arguments]))
    return _probe_set(split, decisions["hand"], kinds, inputs, ACTION_NAMES)


def equity_set(hands: Hands, split: str, context: int, settings: LabelSettings) -> ProbeSet:
    """The whole hand in p1's view, shows masked. The label is against one random opponent."""
    numbers = np.flatnonzero(fits_context(encode(hands).sequences, context))
    hands = hands[numbers]
    inputs = in_view(encode(hands).sequences, np.zeros(len(hands), int))
    shown = np.flatnonzero(inputs.tokens == FIRST_ACTION + SHOW_MUCK)
    inputs.tokens[shown[:, None] + np.arange(1, TOKENS_PER_SEAT)] = HIDDEN
    holes, one = replay(hands).outcomes["holes"][:, 0], np.ones(len(hands), np.int8)
    equity = monte_carlo_equity(holes, _final_boards(hands), one, settings.rollouts, settings.seed)
    return _probe_set(split, numbers, equity.astype(float), inputs)


def authors_set(
    target: str,
    chunks: Callable[[int | None], Iterable[Hands]],
    split: str,
    most: int,
    context: int,
    settings: LabelSettings,
) -> ProbeSet:
    """Up to `most` rows. `chunks` yields the first so many of a split's simulated hands, or all."""
    if target == "hand_rank_4":
        return hand_rank_set(chunks(None), split, most, settings.seed)
    hands = Hands.concatenate(list(chunks(most)))
    if target == "action":
        return action_set(hands, split, most)
    return equity_set(hands, split, context, settings)


def _board_deals(hands: Hands) -> tuple[Array, Array]:
    """The hand (deals,) and the cards (deals, 3) of each, in order."""
    events = np.flatnonzero(hands.events["kind"] == DEAL_BOARD)
    return np.searchsorted(hands.offsets, events, side="right") - 1, hands.events["cards"][events]


def _hole_and_last_deal(hands: Hands) -> Array:
    hand, cards = _board_deals(hands)
    is_last = np.diff(hand, append=-1) != 0
    last_deals = np.full((len(hands), cards.shape[1]), NO_CARD, np.uint8)
    last_deals[hand[is_last]] = cards[is_last]
    return np.hstack([replay(hands).outcomes["holes"][:, 0], last_deals])


def _final_boards(hands: Hands) -> Array:
    hand, cards = _board_deals(hands)
    counts = np.bincount(hand, (cards != NO_CARD).sum(axis=1), len(hands))
    boards = np.full((len(hands), BOARD_SIZE), NO_CARD, np.uint8)
    boards[np.arange(BOARD_SIZE) < counts[:, None]] = cards[cards != NO_CARD]
    return boards


def _card_tokens(cards: Array) -> Array:
    return np.where(cards == NO_CARD, PAD, FIRST_CARD + cards)


def _of_equal_length(tokens: Array) -> Sequences:
    lengths = np.full(len(tokens), tokens.shape[1])
    return Sequences(tokens.astype(np.uint8).ravel(), offsets_of(lengths))


def _probe_set(
    split: str,
    hands: Array,
    labels: Array,
    inputs: Sequences,
    classes: tuple[str, ...] | None = None,
    percentiles: tuple[int, ...] = (),
) -> ProbeSet:
    keys = {"split": split, "hand": hands} | ({"percentile": percentiles[0]} if percentiles else {})
    labels = labels if classes is None else labels.astype(int)
    nothing_public = np.zeros((len(labels), 1), np.float32)
    return ProbeSet(pd.DataFrame(keys), labels, inputs, nothing_public, classes, True, percentiles)
