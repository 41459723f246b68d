import numpy as np
import pytest
from sklearn.metrics import log_loss
from support.myopic import chances
from support.tables import written_hand

from pokerbeliefs.beliefs.observer import Observer, OnlyAModelWarning
from pokerbeliefs.beliefs.ranges import grid_cells, range_grid
from pokerbeliefs.beliefs.summaries import Summaries, summarise
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.trees import TreeClassifier
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import simulate, simulate_in_chunks
from pokerbeliefs.poker.cards import parse_cards
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, FOLD

HEADS_UP = load_settings(game={"players": 2}).game


def holding_of(cards):
    low, high = np.sort(cards.astype(int), axis=-1).T
    return high * (high - 1) // 2 + low


def assert_counts_fit(counts, chances):
    """A chi-squared test, with room for four standard deviations."""
    expected = chances * counts.sum()
    common = expected > 5
    statistic = ((counts - expected)[common] ** 2 / expected[common]).sum()
    assert statistic < common.sum() + 4 * np.sqrt(2 * common.sum())


@pytest.mark.parametrize("players", [2, 3])
def test_the_posterior_agrees_with_rejection_sampling_from_the_simulator(players, population):
    """p1 holds an unsuited ace and king, and the next player to act raises by 75% of the pot.

    The samples are the simulated hands in which that happens, for any suits.
    """
    game, raiser = load_settings(game={"players": players}).game, players - 1
    ace_king = grid_cells(np.array(parse_cards("AsKd")))
    cells, styles = [], []
    for hands in simulate_in_chunks(game, 3_000_000, seed=0, threads=2):
        first = hands.offsets[:-1]
        opening = hands.events[first + players]
        alike = (opening["amount"] == {2: 250, 3: 288}[players]) & (
            grid_cells(hands.events["cards"][first, :2]) == ace_king
        )
        cells += grid_cells(hands.events["cards"][first[alike] + raiser, :2]).tolist()
        styles += hands.styles[alike, raiser].tolist()
        example = hands[alike] if alike.any() else example  # noqa: F821
    beliefs = Observer(example, population).watch(0, seat=0, events=players + 1)
    counts = np.bincount(cells, minlength=169)
    assert counts.sum() > 2000
    assert_counts_fit(counts, range_grid(beliefs.ranges[-1, raiser]))
    assert_counts_fit(np.bincount(styles, minlength=len(population)), beliefs.styles[-1, raiser])
    with pytest.raises(AssertionError):
        assert_counts_fit(counts, range_grid(beliefs.ranges[-2, raiser]))


def test_six_player_beliefs_are_calibrated_against_the_cards_dealt(hands, population):
    """At the last action, each holding's chance is set against whether it was the one held."""
    observer, edges = Observer(hands[:700], population), np.geomspace(1e-5, 0.02, 12)
    hits, expected = np.zeros((2, len(edges) + 1))
    style_chances = []
    for hand in range(700):
        decisions = observer.decisions_of(hand)
        events = decisions["event"][is_betting(decisions)][-1] - hands.offsets[hand] + 1
        beliefs = observer.watch(hand, 0, events)
        ranges, held = beliefs.ranges[-1, 1:], holding_of(observer.outcomes["holes"][hand, 1:6])
        bins = np.digitize(ranges, edges)
        expected += np.bincount(bins.ravel(), ranges.ravel(), len(hits))
        hits += np.bincount(bins[np.arange(5), held], minlength=len(hits))
        style_chances += beliefs.styles[-1, np.arange(1, 6), hands.styles[hand, 1:6]].tolist()
    assert (np.abs(hits - expected) <= 4 * np.sqrt(expected) + 1).all()
    assert np.log(style_chances).mean() > -np.log(len(population)) + 0.05


def test_heads_up_the_prediction_is_the_posteriors_linear_image(population):
    observer = Observer(simulate(HEADS_UP, 6, seed=0), population)
    for decision in observer.decisions[is_betting(observer.decisions)]:
        hand, seat = decision["hand"], decision["seat"]
        event = decision["event"] - observer.hands.offsets[hand]
        before = observer.watch(hand, 1 - seat, events=event)
        levels, level_of_holding = np.unique(before.levels[-1], return_inverse=True)
        policy, _ = chances(decision, levels, population.styles)
        image = np.einsum("hs,hsk->k", before.joint[seat], policy[level_of_holding])
        assert observer.watch(hand, 1 - seat).kinds[event] == pytest.approx(image, abs=1e-4)


def test_heads_up_nothing_fitted_on_the_same_view_beats_the_observer(population):
    def view(hands):
        decisions = replay(hands).decisions
        rows = np.flatnonzero(is_betting(decisions) & (decisions["seat"] == 1))
        own = hands.events["cards"][hands.offsets[decisions["hand"][rows]], :2]
        return np.hstack([public_history(decisions, rows), np.sort(own)]), decisions["kind"][rows]

    fit, validation, test = (
        simulate(HEADS_UP, n, seed) for seed, n in enumerate([30000, 4000, 1500])
    )
    observer, (features, kinds) = Observer(test, population), view(test)
    predicted = []
    for hand in range(len(test)):
        events = test.events[test.offsets[hand] : test.offsets[hand + 1]]
        is_rivals = (events["kind"] <= BET_RAISE) & (events["seat"] == 1)
        predicted.append(observer.watch(hand, 0).kinds[is_rivals])
    trees = TreeClassifier(view(fit), view(validation), 3).probabilities(features)
    assert log_loss(kinds, np.concatenate(predicted)) < log_loss(kinds, trees)


def test_at_its_own_turns_the_observer_is_the_floor(hands, population):
    observer = Observer(hands[:40], population)
    summaries = summarise(observer, rollouts=10, seed=0)
    decisions = observer.decisions[is_betting(observer.decisions)]
    own = summaries.viewer == decisions["seat"]
    floor = predict_from_cards(decisions, population)
    assert summaries.kinds[own] == pytest.approx(floor[own], abs=1e-4)


def test_summaries_do_not_depend_on_shards_and_match_what_was_dealt(hands, population):
    def summary(first, stop):
        return summarise(Observer(hands[first:stop], population), 200, seed=0, first=first)

    whole, parts = summary(0, 12), Summaries.concatenate([summary(0, 5), summary(5, 12)])
    for name, values in vars(whole).items():
        assert np.array_equal(values, getattr(parts, name), equal_nan=True)
    decisions = replay(hands[:12]).decisions
    decisions = decisions[is_betting(decisions)]
    own = whole.viewer == decisions["seat"]
    assert np.array_equal(whole.grid[own].argmax(axis=1), grid_cells(decisions["hole"][own]))
    assert np.array_equal(np.isfinite(whole.equity_vs_ranges), own)
    opening = np.flatnonzero(np.diff(decisions["hand"], prepend=-1) & ~own)
    assert whole.classes[opening] == pytest.approx(
        np.tile([0.5, 0.3, 0.2], (len(opening), 1)), abs=1e-3
    )


def test_on_real_hands_it_says_it_is_only_a_model_and_survives_play_off_the_policy(population):
    hand = written_hand(
        "d dh p1 ????, d dh p2 ????, d dh p3 ????, p3 cbr 200, p1 cbr 300, p2 cc, p3 cc,"
        "d db 2c7h9c, p1 f, p2 cbr 9700, p3 cc, p2 sm AsAd",
        players=3,
    )
    with pytest.warns(OnlyAModelWarning, match="only model them"):
        beliefs = Observer(hand, population).watch(0, seat=2)
    assert beliefs.ranges.sum(axis=2) == pytest.approx(1, abs=1e-4)
    assert HOLDINGS[beliefs.ranges[-1, 1].argmax()].tolist() == parse_cards("AdAs")
    assert beliefs.kinds[8, FOLD] == 0 < beliefs.kinds[8, CHECK_CALL]
