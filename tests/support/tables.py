"""Hands for tests."""

import numpy as np

from pokerbeliefs.hands.phh.assembly import to_hands
from pokerbeliefs.hands.phh.fields import parse_hand
from pokerbeliefs.hands.simulation import play
from pokerbeliefs.poker.events import SETUP


def rough_hands(population, count, seed):
    """Two to ten players, with stacks from one chip up, antes and straddles."""
    generator = np.random.default_rng(seed)
    setups = np.zeros(count, SETUP)
    for setup in setups:
        players = setup["players"] = generator.integers(2, 11)
        setup["min_bet"] = 10
        deepest = generator.choice([40, 300, 2000])
        setup["stacks"][:players] = generator.integers(1, deepest, players)
        setup["blinds"][:2] = (10, 5) if players == 2 else (5, 10)
        setup["blinds"][2] = 20 * (players > 3 and generator.random() < 0.2)
        if generator.random() < 0.3:
            setup["antes"][:players] = 2
            setup["trims_antes"] = generator.random() < 0.5
    return play(setups, population, seed, "tests")


def hand_fields(actions, players=2, **changes):
    """`actions` is one string, with commas between the actions."""
    return {
        "variant": "NT",
        "antes": [0] * players,
        "blinds_or_straddles": [50, 100] + [0] * (players - 2),
        "min_bet": 100,
        "starting_stacks": [10000] * players,
        "actions": [action.strip() for action in actions.split(",")],
    } | changes


def written_hand(actions, players=2, **changes):
    return to_hands([parse_hand(hand_fields(actions, players, **changes), "test")])


def assert_same_hands(first, second, *others):
    assert np.array_equal(first.events, second.events)
    assert np.array_equal(first.setups, second.setups)
    assert np.array_equal(first.finishing_stacks, second.finishing_stacks, equal_nan=True)
    for name in ("offsets", "decimals", *others):
        assert np.array_equal(getattr(first, name), getattr(second, name))
