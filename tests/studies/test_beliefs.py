from itertools import product

import numpy as np
import pandas as pd
import pytest
from support.exact_equity import showdown_equity

from pokerbeliefs.beliefs.ranges import equity_against
from pokerbeliefs.core.metrics import select
from pokerbeliefs.core.random import new_stream
from pokerbeliefs.hands.baselines import predict_actions
from pokerbeliefs.hands.public_features import present_state
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations
from pokerbeliefs.model.vocabulary import FIRST_ACTION
from pokerbeliefs.poker.cards import mask_of, parse_cards
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.probes.probe_set import StoredStream, open_stream
from pokerbeliefs.probes.rows import betting_rows, with_summaries
from pokerbeliefs.probes.targets import TARGETS
from pokerbeliefs.studies.beliefs import history_network
from pokerbeliefs.studies.beliefs.additivity import measure_additivity
from pokerbeliefs.studies.beliefs.behaviour import compare_behaviour
from pokerbeliefs.studies.beliefs.run import decode_beliefs, extract_around_actions
from pokerbeliefs.studies.toy.processes import PROCESSES


@pytest.fixture(scope="module")
def bayesian(watched):
    """The stream of a model that holds the observer's beliefs, and of one that holds noise."""
    beliefs = watched.summaries
    chances = np.concatenate([beliefs.classes, beliefs.classes_after])
    held = np.column_stack([chances, np.log(chances + 1e-9), np.tile(beliefs.strength, 2)])
    held[np.tile(watched.at_own_turn, 2)] = 0
    noise = np.random.default_rng(0).normal(size=held.shape)
    next_token = np.zeros((len(held), 80))
    next_token[:, FIRST_ACTION : FIRST_ACTION + 3] = np.tile(np.log(beliefs.kinds + 1e-9), (2, 1))
    return StoredStream({"trained": [noise, held], "untrained": [noise, noise]}, next_token)


def test_stored_rows_are_the_viewers_stream_before_and_after_each_action(
    watched, reference, untrained, tmp_path
):
    extract_around_actions(rows := watched[:900], reference, untrained, tmp_path)
    stored, some = open_stream(tmp_path).layers, np.arange(0, 900, 37)
    for (name, model), after in product(
        {"trained": reference, "untrained": untrained}.items(), (False, True)
    ):
        direct = activations(model, ReadPoints.at_ends(rows[some].inputs(after)))
        assert np.allclose(stored[name][-1][some + after * 900], direct[-1], atol=1e-3)


def test_summaries_of_other_hands_are_refused(watched, hands):
    with pytest.raises(ValueError, match="not of these hands"):
        with_summaries(betting_rows({"test": hands[:2]}), {"test": watched.summaries})


def test_a_bayesian_model_closes_the_whole_gap(watched, bayesian, hands):
    baselines = {
        name: predict_actions(
            name, hands[1000:2500], hands[2500:], [hands[330:400], hands[400:500]]
        )
        for name in ("present_state", "public_history")
    }
    rows = select(
        pd.DataFrame(compare_behaviour(watched, bayesian.next_token, baselines)), variant="all"
    )
    score = rows.set_index(["features", "metric"])["value"]
    assert score["trained", "belief_gap_closed"] == pytest.approx(1)
    assert score["trained", "kl"] == pytest.approx(0, abs=1e-6)
    assert score["never_updates", "kl"] > 0.02
    assert score["public_history", "belief_gap_closed"] < 1
    scored = watched[~watched.at_own_turn & (watched.splits == "test")]
    taken = np.arange(len(scored)), scored.decisions["kind"]
    best, prior = (
        np.log(p[taken]).sum() for p in (scored.observed.kinds, scored.observed.kinds_from_prior)
    )
    for name, logs in baselines.items():
        gain = (best - logs[scored.places][taken].sum()) / (best - prior)
        assert score[name, "belief_gap_gain"] == pytest.approx(gain, rel=1e-4)


def test_a_bayesian_model_decodes_and_noise_does_not(watched, bayesian, settings):
    results, _ = decode_beliefs(
        watched, bayesian, TARGETS["range_classes"], settings.beliefs, settings.probes.fitting
    )
    metrics = select(pd.DataFrame(results.metrics), metric="r2")
    score = select(metrics, analysis="probes", variant="natural").set_index("features")["value"]
    assert score["trained"] > 0.995 > score["public_history"] > 0.02 > score["untrained"]
    first = select(metrics, analysis="belief_geometry", variant="component_1").set_index("features")
    assert first["value"]["beliefs"] > first["value"]["street_and_seat"] + 0.3


def test_a_bayesian_model_adds_log_likelihood_ratios(watched, bayesian, settings):
    rows, _ = measure_additivity(watched, bayesian, settings.probes.fitting)
    score = pd.DataFrame(rows).set_index(["features", "variant", "metric"])["value"]
    for variant, metric in product(("raw", "residual"), ("slope", "r2")):
        assert score["trained", variant, metric] == pytest.approx(1, abs=0.05)
        assert score["untrained", variant, metric] == pytest.approx(0, abs=0.05)
    assert score["placebo", "residual", "slope_gain"] > 0.5 < score["placebo", "raw", "slope"]


def test_a_model_that_has_no_history_does_not_beat_the_placebo(watched, settings):
    decisions = watched.decisions
    action = np.eye(9)[decisions["kind"] + decisions["size_bin"].clip(0)]
    held = np.hstack([np.tile(present_state(decisions), (2, 1)), np.vstack([0 * action, action])])
    stream = StoredStream({"trained": [held], "untrained": [held[::-1]]}, held)
    rows, _ = measure_additivity(watched, stream, settings.probes.fitting)
    gain = select(pd.DataFrame(rows), features="placebo", variant="residual", metric="slope_gain")
    assert gain["value"].item() < 0.1


def test_the_history_network_learns_from_its_hands_and_is_cached(
    hands, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(history_network, "cache_folder", lambda: tmp_path)
    kinds = hands.events["kind"][hands.events["kind"] < 3]

    def loss(count):
        logs = history_network.predict_with_network(
            settings.game, count, 0, settings.beliefs.history_network, [hands]
        )
        return -logs[np.arange(len(kinds)), kinds].mean()

    few, many = loss(300), loss(20_000)
    assert 0.72 < many < 0.78 < few
    monkeypatch.delattr(history_network, "simulate_in_chunks")
    assert loss(20_000) == many


def test_equity_against_ranges_is_the_mix_of_exact_equities():
    hole, board, rivals = parse_cards("AhKh"), parse_cards("2h7h9c"), ["9d9s", "QdKs"]
    ranges = np.zeros((1, len(HOLDINGS)), np.float32)
    for text, chance in zip(rivals, (0.25, 0.75), strict=True):
        ranges[0, HOLDINGS.tolist().index(parse_cards(text))] = chance
    exact = [showdown_equity([hole, parse_cards(text)], board)[0] for text in rivals]
    masks = mask_of(np.array(hole)), mask_of(np.array(board))
    sampled = equity_against(*masks, ranges, 50000, new_stream(0, "test"))
    assert sampled == pytest.approx(0.25 * exact[0] + 0.75 * exact[1], abs=0.008)


def test_the_coins_beliefs_are_the_closed_form():
    tosses = PROCESSES["two_coins"].sample(50, 20, np.random.default_rng(0))
    log_odds = np.cumsum(2 * tosses - 1, axis=1) * np.log(0.65 / 0.35)
    assert PROCESSES["two_coins"].beliefs(tosses)[..., 0] == pytest.approx(
        1 / (1 + np.exp(-log_odds))
    )


def test_mess3s_beliefs_foretell_its_samples():
    process = PROCESSES["mess3"]
    symbols = process.sample(2_000_000, 4, np.random.default_rng(0))
    alike = symbols[(symbols[:, :3] == [0, 0, 1]).all(axis=1)]
    foretold = process.transitions.sum(axis=2) @ process.beliefs(alike[:1])[0, 2]
    assert np.bincount(alike[:, 3]) / len(alike) == pytest.approx(foretold, abs=0.007)
