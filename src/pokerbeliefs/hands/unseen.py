"""Choosing the real hands to score: none that a model saw, and no card that foretells the play."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.showdown_cards import DealtCards
from pokerbeliefs.hands.simulation import simulate_in_chunks
from pokerbeliefs.hands.splitting import identities
from pokerbeliefs.hands.storage import read_in_chunks, write_hands
from pokerbeliefs.poker.agents import real_hands_behind
from pokerbeliefs.poker.events import DEAL_HOLE
from pokerbeliefs.poker.settings import GameSettings


class Seen(NamedTuple):
    """The hands that some models saw."""

    real: Array
    """Their `identities`."""
    simulated: Sequence[tuple[GameSettings, int, int]]
    """The game, count and seed of each `model` series, which `simulate` can also export."""

    def real_at_any_remove(self) -> Array:
        """With those that the simulated players' policies were fitted to."""
        behind = (real_hands_behind(game.agents.policy) for game, _, _ in self.simulated)
        return np.concatenate([self.real, *behind])


def write_test_hands(
    file: Path, seen: Seen, dealt: DealtCards, most: int, out: Path
) -> dict[str, int]:
    """Write up to `most` of a file's unseen hands, evenly spaced. Gives counts of what was done."""
    known = np.concatenate([seen.real_at_any_remove(), *_simulated_copies(file, seen)])
    chunks = read_in_chunks(file)
    is_seen = np.concatenate(
        [np.isin(identities(h), known) if len(known) else np.zeros(len(h), bool) for h in chunks]
    )
    unseen = np.flatnonzero(~is_seen)
    count = min(most, len(unseen))
    wanted = np.isin(
        np.arange(len(is_seen)), unseen[np.arange(count) * len(unseen) // (count or 1)]
    )
    counts = {"hands_seen_by_model": int(is_seen.sum()), "hands_turned_face_down": 0}

    def chosen() -> Iterator[Hands]:
        first = 0
        for chunk in read_in_chunks(file):
            hands, first = chunk[wanted[first : first + len(chunk)]], first + len(chunk)
            counts["hands_turned_face_down"] += int(dealt.are_suspect(hands).sum())
            yield dealt.without_suspect(hands)

    write_hands(chosen(), out)
    return counts


def _simulated_copies(file: Path, seen: Seen) -> Iterator[Array]:
    """The identities of simulated training hands that share a deal with one of the file's."""
    for game, count, seed in seen.simulated:
        deals = np.concatenate([_deals(_at_table(hands, game)) for hands in read_in_chunks(file)])
        if len(deals):
            for hands in simulate_in_chunks(game, count, seed):
                yield identities(hands[np.isin(_deals(hands), deals)])


def _at_table(hands: Hands, game: GameSettings) -> Hands:
    return hands[(hands.players == game.players) & (hands.setups["stacks"][:, 0] == game.stack)]


def _deals(hands: Hands) -> Array:
    """(hands,) a quick hash of who was dealt what."""
    places = np.flatnonzero(hands.events["kind"] == DEAL_HOLE)
    deals = hands.events[places]
    codes = np.random.default_rng(0).integers(2**40, size=(16, 64, 64))
    by_seat = codes[deals["seat"], deals["cards"][:, 0], deals["cards"][:, 1]]
    return np.bincount(np.searchsorted(hands.offsets, places, side="right") - 1, by_seat)
