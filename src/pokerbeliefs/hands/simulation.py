"""Agents play hands.

A hand depends only on the seed, the purpose and its number, so shards of any size, on any
number of cores, hold the same hands.
"""

from collections.abc import Iterator

import numpy as np

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.random import new_stream
from pokerbeliefs.core.threads import map_ahead
from pokerbeliefs.hands.dealer import Dealer
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.who_played import note_of
from pokerbeliefs.poker.agents import Population, draw_styles
from pokerbeliefs.poker.events import BET_RAISE, SETUP
from pokerbeliefs.poker.settings import GameSettings

_CHUNK = 20_000
_TABLES = 5000
"""Played side by side. More would leave the processor's cache, and fewer would wait on Python."""


def simulate(
    game: GameSettings, count: int, seed: int, purpose: str = "model", first: int = 0
) -> Hands:
    """Hands number `first` to `first + count` of the series that `seed` and `purpose` name."""
    setups = np.zeros(count, SETUP)
    setups["players"], setups["min_bet"] = game.players, game.big_blind
    setups["stacks"][:, : game.players] = game.stack
    blinds = [game.small_blind, game.big_blind]
    setups["blinds"][:, :2] = blinds[::-1] if game.players == 2 else blinds
    hands = play(setups, draw_styles(game.agents), seed, purpose, first)
    hands.extras[:] = note_of(game.agents)
    return hands


def simulate_in_chunks(
    game: GameSettings,
    count: int,
    seed: int,
    purpose: str = "model",
    first: int = 0,
    threads: int = 1,
) -> Iterator[Hands]:
    """The same hands as `simulate`, in a fixed amount of memory."""
    stop = first + count
    starts = range(first, stop, _CHUNK)

    def chunk(start: int) -> Hands:
        return simulate(game, min(_CHUNK, stop - start), seed, purpose, start)

    return map_ahead(chunk, starts, threads if threads > 1 else 0)


def play(setups: Array, population: Population, seed: int, purpose: str, first: int = 0) -> Hands:
    """Play one hand from each `SETUP` record, drawing each seat's style from `population`."""
    stream, parts = new_stream(seed, purpose), []
    for start in range(0, max(len(setups), 1), _TABLES):
        dealer = Dealer(setups[start : start + _TABLES], population, stream, first + start)
        while (turns := dealer.next_turns()) is not None:
            raises = np.flatnonzero(dealer.draw_kinds(population.kinds(turns)) == BET_RAISE)
            if len(raises):
                dealer.draw_sizes(raises, population.sizes(turns[raises]))
        parts.append(dealer.results())
    events, lengths, stacks, styles = map(np.concatenate, zip(*parts, strict=True))
    decimals, (sources, extras) = np.zeros(len(setups), np.int8), np.full((2, len(setups)), None)
    return Hands(events, offsets_of(lengths), setups, decimals, stacks, styles, sources, extras)
