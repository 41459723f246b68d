"""The error of correcting for blocking pair by pair. `pytest -s` prints it."""

import numpy as np
import pytest
from support.myopic import chances

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import BET_RAISE

HANDS, SAMPLES = 20, 100_000
MASKS = (1 << HOLDINGS[:, 0]) | (1 << HOLDINGS[:, 1])
HAS_CARD = (HOLDINGS[:, :, None] == np.arange(52)).any(axis=1)


def own_likelihood(decisions, levels, population):
    """(holdings,): the chance of one player's actions, averaged over styles."""
    likelihood = np.ones((len(HOLDINGS), len(population)))
    for decision, by_holding in zip(decisions, levels, strict=True):
        kinds, sizes = chances(decision, by_holding, population.styles)
        likelihood *= kinds[..., decision["kind"]]
        if decision["kind"] == BET_RAISE:
            likelihood *= sizes[..., decision["size_bin"]]
    return likelihood.mean(axis=1)


def joint_marginal(own, others, generator):
    """Draw the others' holdings until none clash; weigh each own holding by how often it fits."""
    draws = [generator.choice(len(HOLDINGS), SAMPLES, p=other / other.sum()) for other in others]
    cards = sum(HAS_CARD[draw].astype(np.int8) for draw in draws)
    free = (cards[cards.max(axis=1) == 1] == 0).astype(np.float32)
    posterior = own * (free.T @ free)[HOLDINGS[:, 0], HOLDINGS[:, 1]]
    return posterior / posterior.sum()


@pytest.mark.slow
def test_six_player_ranges_are_near_a_sampled_joint_posterior(hands, population):
    generator = np.random.default_rng(0)
    observer, errors, uncorrected = Observer(hands[:HANDS], population), [], []
    for hand in range(HANDS):
        decisions = observer.decisions_of(hand)
        decisions = decisions[is_betting(decisions)]
        events = decisions["event"] - hands.offsets[hand]
        beliefs = observer.watch(hand, 0, events[-1] + 1)
        seen = [*observer.outcomes["holes"][hand, 0], *decisions["board"][-1]]
        possible = MASKS & sum(1 << int(card) for card in seen) == 0
        likelihoods = [
            possible * own_likelihood(decisions[own], beliefs.levels[events[own]], population)
            for own in (decisions["seat"] == seat for seat in range(1, 6))
        ]
        for index, own in enumerate(likelihoods):
            truth = joint_marginal(own, likelihoods[:index] + likelihoods[index + 1 :], generator)
            errors.append(np.abs(beliefs.ranges[-1, index + 1] - truth).sum() / 2)
            uncorrected.append(np.abs(own / own.sum() - truth).sum() / 2)
    print(f"Total variation: mean {np.mean(errors):.4f}, largest {np.max(errors):.4f}")
    print(f"With no correction: mean {np.mean(uncorrected):.4f}")
    assert np.mean(errors) < min(0.02, np.mean(uncorrected) / 2)
