"""Fitting is tried on simulated hands that pass for real ones, whose policy is known."""

import dataclasses
import shutil

import numpy as np
import pytest
import rtoml

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.core.probabilities import kl_divergence, log_probabilities
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh_reader import read_phh
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import play
from pokerbeliefs.hands.splitting import identities
from pokerbeliefs.poker.agents import Population, draw_styles, fitted_population
from pokerbeliefs.poker.cards import UNKNOWN
from pokerbeliefs.poker.events import DEAL_HOLE, SHOW_MUCK
from pokerbeliefs.poker.policies.fitted import write_policy
from pokerbeliefs.studies.real_play.fitting import fit_policy
from pokerbeliefs.studies.real_play.run import score_policies
from pokerbeliefs.studies.real_play.sittings import split_by_sitting

QUICK = {"teachers": 1, "steps": 300, "batch_size": 256, "weight_decays": [0.1], "most_styles": 2}


def as_real(hands, folder="club"):
    """In sittings of 100 hands, with a name for each style."""
    sources = [f"{folder}/{hand // 100}.phhs [{hand}]" for hand in range(len(hands))]
    extras = [rtoml.dumps({"players": list(map(str, row[:6]))}) for row in hands.styles]
    texts = {"sources": np.array(sources, object), "extras": np.array(extras, object)}
    return dataclasses.replace(hands, styles=np.full_like(hands.styles, -1), **texts)


def fitted_to(population, hands, path, change=lambda hands: hands):
    splits = split_by_sitting(change(as_real(play(hands.setups, population, 0, "club"))), 0.15, 0)
    settings = load_settings(real_play={"fitting": QUICK}).real_play.fitting
    write_policy(fit_policy(splits["fit"], splits["validation"], settings, "club")[0], path)
    return splits, fitted_population(path)


def test_it_recovers_a_known_policy_and_finds_no_styles_where_there_are_none(
    population, hands, tmp_path
):
    alike = Population(population.policy, population.styles[[0, 0]])
    splits, fitted = fitted_to(alike, hands, tmp_path / "policy.safetensors")
    assert len(fitted) == 1
    decisions = replay(splits["test"]).decisions
    true, ours = (predict_from_cards(decisions[is_betting(decisions)], p) for p in (alike, fitted))
    assert kl_divergence(true, log_probabilities(ours)).mean() < 0.03
    assert not np.isin(identities(splits["test"]), fitted.policy.hands_seen).any()
    assert np.isin(identities(splits["validation"]), fitted.policy.hands_seen).all()

    splits["test"] = splits["test"][:80]
    scores = metrics_table(score_policies(splits, {"fitted": fitted, "true": alike}, 0))
    nats = select(scores, metric="nats_gained", variant="all").set_index("features")["value"]
    assert nats["fitted"] == pytest.approx(nats["true"], abs=0.15)
    assert nats["true"] > 0.6
    blind = select(scores, metric="action_loss_gain", features="public_history")
    assert (blind["low"] > 0.1).all()
    vpip = select(scores, metric="vpip").set_index("features")["value"]
    assert vpip["fitted"] == pytest.approx(vpip["true"], abs=0.02)


def test_it_finds_styles_that_were_planted(population, hands, tmp_path):
    unlike = Population(population.policy, population.styles[[0, 0]])
    unlike["call_willingness"], unlike["raise_propensity"] = (0, 1.5), (0, 0.8)
    _, fitted = fitted_to(unlike, hands, tmp_path / "policy.safetensors")
    assert len(fitted) == 2
    assert np.ptp(fitted["folding"]) > 1


def test_a_players_own_history_gives_a_policy_but_no_score_on_ranges(population, hands, tmp_path):
    def first_seat_alone(hands):
        events = hands.events.copy()
        hidden = np.isin(events["kind"], (DEAL_HOLE, SHOW_MUCK)) & (events["seat"] > 0)
        events["cards"][hidden, :2] = UNKNOWN
        return dataclasses.replace(hands, events=events)

    splits, fitted = fitted_to(population, hands, tmp_path / "policy.safetensors", first_seat_alone)
    scores = metrics_table(score_policies(splits, {"fitted": fitted}, 0))
    assert select(scores, metric="nats_gained").empty
    assert select(scores, metric="action_loss_gain", variant="all")["low"].item() > 0.1


def test_sittings_stay_whole_wherever_they_lie_and_copies_count_once(hands):
    here = split_by_sitting(as_real(hands), 0.15, 0)
    there = split_by_sitting(
        Hands.concatenate([as_real(hands, "/a/b"), as_real(hands[:50])]), 0.15, 0
    )
    assert [len(part) for part in here.values()] == [2200, 400, 400]
    files = [{source.split()[0] for source in part.sources} for part in here.values()]
    assert sum(map(len, files)) == len(set.union(*files)) == 30
    assert all(np.array_equal(here[split].events, there[split].events) for split in here)
    with pytest.raises(InputError, match="needs 3 sittings"):
        split_by_sitting(as_real(hands[:200]), 0.15, 0)


def test_a_damaged_policy_is_refused_by_name(tmp_path):
    shipped = load_settings(game={"agents": {"policy": "pluribus"}}).game.agents.policy.file
    (copy := shutil.copy(shipped, tmp_path / "mine.safetensors")).write_bytes(
        copy.read_bytes()[:999]
    )
    with pytest.raises(InputError, match=r"mine\.safetensors is damaged"):
        fitted_population(copy)


def test_the_shipped_policy_saw_no_test_sitting_and_scores_as_the_docs_say(phh_dataset):
    splits = split_by_sitting(read_phh(phh_dataset / "pluribus"), 0.15, 0)
    shipped = draw_styles(load_settings(game={"agents": {"policy": "pluribus"}}).game.agents)
    assert not np.isin(identities(splits["test"]), shipped.policy.hands_seen).any()
    decisions = replay(splits["test"]).decisions
    decisions = decisions[is_betting(decisions)]
    chances = predict_from_cards(decisions, shipped)[np.arange(len(decisions)), decisions["kind"]]
    assert -np.log(chances[decisions["street"] > 0]).mean() == pytest.approx(0.4456, abs=0.0005)
