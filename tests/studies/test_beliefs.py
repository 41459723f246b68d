import numpy as np
import pandas as pd
import pytest
from support.exact_equity import showdown_equity

from pokerbeliefs.beliefs.ranges import equity_against
from pokerbeliefs.core.metrics import select
from pokerbeliefs.core.random import new_stream
from pokerbeliefs.hands.baselines import fit_baseline
from pokerbeliefs.hands.public_features import present_state
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations
from pokerbeliefs.model.vocabulary import FIRST_ACTION
from pokerbeliefs.poker.cards import mask_of, parse_cards
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.probes import one_pass
from pokerbeliefs.probes.probe_set import StoredStream, open_stream
from pokerbeliefs.probes.rows import betting_rows, with_summaries
from pokerbeliefs.probes.targets import TARGETS
from pokerbeliefs.studies.beliefs import history_network
from pokerbeliefs.studies.beliefs.additivity import measure_additivity
from pokerbeliefs.studies.beliefs.behaviour import compare_behaviour
from pokerbeliefs.studies.beliefs.run import decode_beliefs, extract_observed
from pokerbeliefs.studies.toy.processes import PROCESSES


@pytest.fixture(scope="module")
def bayesian(watched):
    """The stream of a model that holds the observer's beliefs, and of one that holds noise."""
    beliefs = watched.summaries
    held = np.column_stack([beliefs.classes, np.log(beliefs.classes + 1e-9), beliefs.strength])
    held[watched.at_own_turn] = 0
    noise = np.random.default_rng(0).normal(size=held.shape)
    next_token = np.zeros((len(held), 80))
    next_token[:, FIRST_ACTION : FIRST_ACTION + 3] = np.log(beliefs.kinds + 1e-9)
    return StoredStream({"trained": [noise, held], "untrained": [noise, noise]}, next_token)


def test_stored_rows_are_the_viewers_stream_before_each_action(
    watched, reference, untrained, tmp_path
):
    extract_observed(rows := watched[:900], reference, untrained, tmp_path)
    stored, some = open_stream(tmp_path).layers, np.arange(0, 900, 37)
    for name, model in {"trained": reference, "untrained": untrained}.items():
        direct = activations(model, ReadPoints.at_ends(rows[some].inputs()))
        assert np.allclose(stored[name][-1][some], direct[-1], rtol=2**-11, atol=1e-3)


def test_summaries_of_other_hands_are_refused(watched, hands):
    with pytest.raises(ValueError, match="not of these hands"):
        with_summaries(betting_rows({"test": hands[:2]}), {"test": watched.summaries})


def test_a_bayesian_model_closes_the_whole_gap(watched, bayesian, hands):
    baselines = {
        name: fit_baseline(name, hands[1000:2500], hands[2500:])([hands[330:400], hands[400:500]])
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


def additivity(hold, watched, matched, settings):
    """Of a model whose stream is a function of the rows, beside one that holds noise."""
    sides, generator = (watched, matched.first, matched.second), np.random.default_rng(0)
    streams = {
        "trained": [[hold(rows)] for rows in sides],
        "untrained": [[generator.normal(size=(len(rows), 4))] for rows in sides],
    }
    rows, _ = measure_additivity(watched, matched, streams, settings.probes.fitting)
    return pd.DataFrame(rows).set_index(["metric", "features"]).sort_index()


def test_additivity_says_yes_to_a_bayesian_model(watched, matched, settings):
    def hold(rows):
        return np.log(rows.posterior(settings.beliefs).classes + 1e-9)

    score = additivity(hold, watched, matched, settings)
    for metric in ("slope", "r2"):
        assert score["value"][metric, "trained"] == pytest.approx(1, abs=0.02)
        assert score["value"][metric, "untrained"] == pytest.approx(0, abs=0.05)
    assert (score["low"]["slope_gain"].drop("public_history") > 0.1).all()


def test_additivity_says_no_to_a_model_that_has_no_history(watched, matched, settings):
    score = additivity(lambda rows: present_state(rows.decisions), watched, matched, settings)
    assert score["value"]["slope", "trained"] == pytest.approx(0, abs=1e-6)
    assert score["high"]["slope_gain", "history_features"] < 0


def test_the_history_network_learns_from_its_hands_and_is_cached(
    hands, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(one_pass, "cache_entry", tmp_path.joinpath)
    kinds = hands.events["kind"][hands.events["kind"] < 3]

    def loss(count):
        schooling = one_pass.Schooling([], settings.game, count, 0)
        task, sizes = history_network.history_task(), settings.beliefs.history_network
        weights = one_pass.fit_rival(task, schooling, sizes)
        logs = history_network.predict_with_network(weights, [hands])
        return -logs[np.arange(len(kinds)), kinds].mean()

    few, many = loss(300), loss(20_000)
    assert 0.72 < many < 0.78 < few
    monkeypatch.delattr(one_pass, "simulate")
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
