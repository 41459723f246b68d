import numpy as np
from support.tables import rough_hands

from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.poker.policies.myopic import (
    kind_probabilities,
    size_menu,
    size_probabilities,
    strength_of,
)
from pokerbeliefs.poker.situation import SIZES, bin_is_legal, size_bin, size_total


def betting(hands):
    decisions = replay(hands).decisions
    return decisions[is_betting(decisions)]


def test_exactly_the_legal_actions_have_probability(population):
    generator, menu, sizes = np.random.default_rng(0), np.empty(SIZES), np.empty(SIZES)
    for decision in betting(rough_hands(population, 150, seed=2)):
        strength = strength_of(int(generator.choice([0, 100, 255])), decision)
        style = generator.choice(population.styles)
        kinds = np.array(kind_probabilities(strength, decision, style))
        assert np.isclose(kinds.sum(), 1)
        assert (kinds > 0).tolist() == [decision["to_call"] > 0, True, decision["may_raise"]]
        if decision["may_raise"]:
            size_menu(decision, menu)
            size_probabilities(strength, decision, style, menu, sizes)
            assert np.isclose(sizes.sum(), 1)
            for size in np.flatnonzero(sizes):
                assert bin_is_legal(decision, size)
                assert size_bin(decision, size_total(decision, size)) == size


def test_stronger_hands_fold_less_and_raise_more(hands, population):
    for decision in betting(hands[:30]):
        strengths = [strength_of(level, decision) for level in range(0, 256, 15)]
        folds, _, raises = np.array(
            [kind_probabilities(strength, decision, population[0]) for strength in strengths]
        ).T
        assert (np.diff(folds) <= 1e-12).all()
        assert (np.diff(raises) >= -1e-12).all()


def test_the_floor_is_calibrated_against_what_agents_do(settings, population):
    decisions = betting(simulate(settings.game, 30000, seed=3))
    predicted = predict_from_cards(decisions, population)
    for kind in range(3):
        bins = (predicted[:, kind] * 10).astype(int)
        surplus = np.bincount(bins, (decisions["kind"] == kind) - predicted[:, kind])
        spread = np.sqrt(np.bincount(bins, predicted[:, kind] * (1 - predicted[:, kind])))
        assert (np.abs(surplus) <= 4 * spread).all()
