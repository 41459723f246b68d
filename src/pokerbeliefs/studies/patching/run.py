"""Where does one changed token matter? Patch the stream between hands that differ only in it.

Hands differ in length, so positions are grouped by their part in the hand.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.legality import actions_are_legal
from pokerbeliefs.model.editing import patch, unedited_ends
from pokerbeliefs.model.encoding import TOKENS_PER_SEAT, hole_positions
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.model.vocabulary import FIRST_CARD, FIRST_SIZE
from pokerbeliefs.poker.cards import DECK_SIZE
from pokerbeliefs.poker.events import BET_RAISE
from pokerbeliefs.poker.situation import ALL_IN
from pokerbeliefs.poker.table import PREFLOP
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.studies.patching.settings import PatchingSettings

_SIZE_AFTER_SEAT = 2


class Change(NamedTuple):
    """One token to change before each of some rows."""

    rows: Rows
    positions: Array
    """(rows,)."""
    choices: Array
    """(rows, tokens) the tokens that could stand there instead, and -1 in other places."""


def patch_hands(
    model: CausalModel, betting: Rows, settings: PatchingSettings
) -> Iterator[MetricRow]:
    """How much of the KL to the other hand's prediction each patch closes, after the flop.

    The control, `third_hand`, takes the stream from a hand with yet another token in that place.
    """
    generator = np.random.default_rng(seed_sequence(settings.seed, "patching"))
    for target, find in {"own_card": _own_card, "bet_size": _bet_size}.items():
        rows, positions, choices = find(betting, settings)
        hands = rows.inputs()
        order = np.where(choices < 0, np.inf, generator.random(choices.shape)).argsort(axis=1)
        other, third = (
            hands.with_tokens(positions[:, None], np.take_along_axis(choices, order[:, [k]], 1))
            for k in range(2)
        )
        before, wanted = unedited_ends(model, hands), unedited_ends(model, other)
        bootstrap = rows.bootstrap()
        whole = bootstrap.sums(kl_divergence(np.exp(wanted), before))
        parts = _parts(hands, positions, rows.hands.players[rows.decisions["hand"]])
        for features, donors in {"trained": other, "third_hand": third}.items():
            patched = patch(model, hands, donors, np.stack(list(parts.values())))
            left = kl_divergence(np.exp(wanted), patched)
            for layer, (index, part) in product(range(len(left)), enumerate(parts)):
                key = MetricRow(target=target, variant=part, features=features, layer=layer)
                closed = 1 - bootstrap.sums(left[layer, index]) / whole
                yield key | bootstrap.estimate(closed, metric="kl_closed")


def _own_card(betting: Rows, settings: PatchingSettings) -> Change:
    """The player's second hole card."""
    eligible = betting.decisions["street"] > PREFLOP
    rows = betting[betting.sample(eligible, {"test": settings.pairs}, settings.seed)]
    chosen, deck = rows.decisions, np.arange(DECK_SIZE)
    seen = (np.hstack([chosen["hole"], chosen["board"]])[..., None] == deck).any(axis=1)
    choices = np.where(seen, -1, FIRST_CARD + deck)
    return Change(rows, hole_positions(chosen["seat"])[:, 1], choices)


def _bet_size(betting: Rows, settings: PatchingSettings) -> Change:
    """The size of the bet or raise just before the decision, among the legal ones but all-in."""
    decisions, sizes = betting.decisions, np.arange(ALL_IN)
    bets = np.roll(decisions, 1)
    raises = np.full(len(bets), BET_RAISE)
    legal = np.column_stack([actions_are_legal(bets, raises, 0 * raises + size) for size in sizes])
    legal &= sizes != bets["size_bin"][:, None]
    follows_bet = (bets["kind"] == BET_RAISE) & (bets["event"] + 1 == decisions["event"])
    eligible = follows_bet & (bets["street"] > PREFLOP) & (bets["size_bin"] != ALL_IN)
    rows = betting.sample(eligible & (legal.sum(1) >= 2), {"test": settings.pairs}, settings.seed)
    positions = betting.encoding.positions[bets["event"][rows]] + _SIZE_AFTER_SEAT
    return Change(betting[rows], positions, np.where(legal[rows], FIRST_SIZE + sizes, -1))


def _parts(hands: Sequences, changed: Array, players: Array) -> dict[str, Array]:
    """Masks (tokens,) that share out the changed token and all after it. Empty ones are dropped."""
    hand = np.repeat(np.arange(len(hands)), hands.lengths)
    position = np.arange(len(hand)) - hands.offsets[hand]
    is_last = position == hands.lengths[hand] - 1
    between = (position > changed[hand]) & ~is_last
    in_deal, is_card = position <= TOKENS_PER_SEAT * players[hand], hands.tokens >= FIRST_CARD
    cards_since_deal = np.cumsum(is_card & ~in_deal)
    after_flop = cards_since_deal > cards_since_deal[hands.offsets[hand]]
    parts = {
        "changed_token": position == changed[hand],
        "rest_of_deal": between & in_deal,
        "preflop_actions": between & ~in_deal & ~after_flop,
        "board_cards": between & after_flop & is_card,
        "postflop_actions": between & after_flop & ~is_card,
        "deciding_token": is_last,
    }
    return {name: mask for name, mask in parts.items() if mask.any()}
