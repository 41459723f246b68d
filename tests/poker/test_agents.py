import numpy as np
from support.myopic import chances
from support.tables import rough_hands

from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.hands.turns import PublicPlay
from pokerbeliefs.poker.situation import bin_is_legal, size_bin, size_total


def betting(hands):
    decisions = replay(hands).decisions
    return decisions[is_betting(decisions)]


def asked(population, decisions, levels):
    """Each decision, with the chances of its kinds and, if it may raise, of its sizes."""
    play, levels = PublicPlay(decisions), np.array([levels], np.uint8)
    for row, decision in enumerate(decisions):
        turns = play.turns(np.array([row]), None, levels, population.styles, decision["board"])
        sizes = population.sizes(turns)[0] if decision["may_raise"] else None
        yield decision, population.kinds(turns)[0], sizes


def test_the_agents_follow_their_formulas_and_only_legal_actions_have_probability(population):
    decisions, levels = betting(rough_hands(population, 150, seed=2)), [0, 100, 255]
    for decision, kinds, sizes in asked(population, decisions, levels):
        plain_kinds, plain_sizes = chances(decision, levels, population.styles)
        assert np.allclose(kinds, plain_kinds, rtol=1e-9, atol=0)
        assert ((kinds > 0) == [decision["to_call"] > 0, True, decision["may_raise"]]).all()
        if decision["may_raise"]:
            assert np.allclose(sizes, plain_sizes, rtol=1e-9, atol=0)
            for size in np.flatnonzero(sizes.any(axis=(0, 1))):
                assert bin_is_legal(decision, size)
                assert size_bin(decision, size_total(decision, size)) == size


def test_stronger_hands_fold_less_and_raise_more(hands, population):
    for _, kinds, _ in asked(population, betting(hands[:30]), range(0, 256, 15)):
        folds, _, raises = kinds.T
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
