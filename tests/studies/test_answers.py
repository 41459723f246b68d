"""The scores of answers, on answerers whose worth is known."""

from functools import partial

import numpy as np
import pytest
from scipy.special import log_softmax

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import holding_numbers, possible_holdings
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.probes import one_pass
from pokerbeliefs.probes.rows import decision_rows
from pokerbeliefs.studies.answers.moments import (
    Moments,
    opponents_actions,
    opponents_shows,
    true_ranges,
)
from pokerbeliefs.studies.answers.network import answer_task, network_answers
from pokerbeliefs.studies.answers.run import study_answers
from pokerbeliefs.studies.answers.scores import as_logs


@pytest.fixture(scope="module")
def rows(hands, settings):
    return decision_rows({"test": hands[:200]}, 192, settings.game.agents).from_random_seats(0)


@pytest.fixture(scope="module")
def score(rows):
    observer = Observer(rows.hands, rows.population())

    def bayes(moments):
        return as_logs(true_ranges(moments.rows, observer)[moments.after_action])

    def normalised(logs, moments):
        return log_softmax(np.where(possible_holdings(moments.seen), logs, -60), axis=1)

    def forgetful(moments):
        """It weighs the last action as it should, and no earlier one."""
        return normalised(bayes(moments) - bayes(Moments(moments.rows, False)), moments)

    answerers = {
        "trained": bayes,
        "wasteful": lambda moments: bayes(moments) + np.log(0.8),
        "timid": lambda moments: normalised(bayes(moments) / 2, moments),
        "overbold": lambda moments: normalised(bayes(moments) * 3, moments),
        "blind": lambda moments: np.full((len(moments.rows), 1326), -np.log(1326)),
        "forgetful": forgetful,
    }
    table = metrics_table(study_answers(rows, answerers, is_asked=True)[0])

    def value(features, metric, variant="all"):
        return select(table, features=features, metric=metric, variant=variant)["value"].item()

    return value


@pytest.mark.parametrize("variant", ["all", "preflop", "river", "showdown"])
def test_the_posterior_closes_the_gap_and_the_prior_none_of_it(score, variant):
    for metric in ("range_gap_closed", "range_gap_closed_renormalised", "r2_169"):
        assert score("trained", metric, variant) == pytest.approx(1, abs=1e-4)
    assert score("never_updates", "range_gap_closed", variant) == 0
    assert score("never_updates", "range_gap_closed_gain", variant) == pytest.approx(1, abs=1e-4)


def test_lost_mass_costs_the_raw_score_and_not_the_renormalised_one(score):
    assert score("wasteful", "impossible_mass") == pytest.approx(0.2, abs=1e-4)
    assert score("wasteful", "range_gap_closed_renormalised") == pytest.approx(1, abs=1e-4)
    # The nats that the observer gains on the real cards estimate the gap independently.
    gap = score("observer", "nats_gained")
    assert score("wasteful", "range_gap_closed") == pytest.approx(1 + np.log(0.8) / gap, abs=0.04)


@pytest.mark.parametrize(("street", "unseen"), [("preflop", 50), ("flop", 47), ("river", 45)])
def test_a_blind_guess_wastes_the_holdings_with_a_visible_card(score, street, unseen):
    wasted = 1 - unseen * (unseen - 1) / 2 / 1326
    assert score("blind", "impossible_mass", street) == pytest.approx(wasted, abs=1e-5)
    assert score("blind", "range_gap_closed_renormalised", street) == pytest.approx(0, abs=1e-4)


def test_calibration_tells_the_posterior_from_one_too_timid_or_too_bold(score):
    assert score("trained", "calibration_error") < 0.06
    assert score("timid", "calibration_error") > 0.12
    assert score("overbold", "calibration_error") > 0.12


def test_updates_tell_bayes_from_half_measures_and_from_forgetting(score):
    for metric in ("slope", "r2", "earlier_slope"):
        assert score("trained", metric) == pytest.approx(1, abs=1e-3)
    assert score("never_updates", "slope") == pytest.approx(0, abs=1e-3)
    assert score("timid", "slope") == pytest.approx(0.5, abs=0.12)
    assert score("forgetful", "slope") > 0.9
    assert score("forgetful", "earlier_slope") == pytest.approx(0, abs=0.1)


def test_the_observer_and_the_text_agree_on_what_is_possible(rows):
    observer = Observer(rows.hands, rows.population())
    for moments in (Moments(opponents_actions(rows), True), Moments(opponents_shows(rows), False)):
        ranges = true_ranges(moments.rows, observer)[moments.after_action]
        possible = possible_holdings(moments.seen)
        assert np.array_equal(ranges > 0, possible)
        holes = moments.rows.decisions["hole"]
        assert np.array_equal(HOLDINGS[holding_numbers(holes)], np.sort(holes))
        assert possible[np.arange(len(holes)), holding_numbers(holes)].all()


def test_the_rival_learns_from_questions_and_never_names_a_visible_card(
    rows, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(one_pass, "cache_entry", tmp_path.joinpath)
    sizes = settings.answers.network.model_copy(update={"width": 64, "learning_rate": 0.01})
    schooling, answerers = one_pass.Schooling([], settings.game, 15_000, 0), {}
    for name, is_asked in {"trained": True, "unasked": False}.items():
        weights = one_pass.fit_rival(answer_task(sizes, is_asked), schooling, sizes)
        answerers[name] = partial(network_answers, one_pass.read_mlp(weights))
    table = select(metrics_table(study_answers(rows, answerers, True)[0]), variant="all")
    value = table.set_index(["features", "metric"])["value"]
    assert value["trained", "range_gap_closed"] > 0.3
    assert value["unasked", "range_gap_closed_gain"] > 0.1
    assert value["trained", "impossible_mass"] < 1e-5

    # Before a player's first action there is no evidence, whatever that action will be.
    actions = opponents_actions(rows)
    first_turns = Moments(actions[~actions.has_acted], after_action=False)
    ranks = (HOLDINGS // 4).mean(axis=1)
    assert (np.exp(answerers["trained"](first_turns)) @ ranks).mean() == pytest.approx(6, abs=0.4)
