"""The rivals that ship, and when they may stand in for fitting one."""

import logging

import numpy as np
import pytest

from pokerbeliefs.core.project import REFERENCE_MODEL, SHIPPED_MODELS, SHIPPED_RIVALS
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.record import read_record
from pokerbeliefs.poker.settings import recorded_game
from pokerbeliefs.probes.one_pass import Schooling, fit_rival, read_mlp, sample_loss
from pokerbeliefs.studies.answers.network import answer_task
from pokerbeliefs.studies.beliefs.history_network import history_task


def seen_by(model):
    return [(recorded_game(s.game), s.count, s.seed) for s in read_record(model).simulated]


@pytest.fixture
def schooling(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("POKERBELIEFS_CACHE", str(tmp_path))
    return Schooling(seen_by(REFERENCE_MODEL), settings.game, 100, 0)


@pytest.mark.parametrize("name", ["reference", "asked"])
def test_both_rivals_of_a_model_ship(schooling, settings, name):
    schooling = schooling._replace(seen=seen_by(SHIPPED_MODELS[name]))
    for task, network in (
        (history_task(), settings.beliefs.history_network),
        (answer_task(settings.answers.network, is_asked=name == "asked"), settings.answers.network),
    ):
        file = fit_rival(task, schooling, network)
        assert file.parent == SHIPPED_RIVALS
        assert file.name.startswith(f"{name}-")


def test_a_shipped_rival_learns_only_the_hands_that_it_lacks(schooling, settings, caplog):
    caplog.set_level(logging.INFO)
    task, network = history_task(), settings.beliefs.history_network
    more = schooling._replace(seen=[(settings.game, 2000, 7), *schooling.seen])
    further = fit_rival(task, more, network)
    afresh = fit_rival(task, more._replace(seen=more.seen[:1]), network)
    assert caplog.text.count("learns from 2000 hands") == 2
    losses = [sample_loss(read_mlp(file), task, settings.game) for file in (further, afresh)]
    assert losses[0] < losses[1]


def test_a_shipped_rival_goes_on_with_hands_that_are_new_to_it(schooling, settings):
    task, given = history_task(), []

    def examples(hands, generator):
        given.append(hands)
        return task.examples(hands, generator)

    more = schooling._replace(seen=[(settings.game, 50, 7), *schooling.seen])
    fit_rival(task._replace(examples=examples), more, settings.beliefs.history_network)
    (learned,) = (hands for hands in given if len(hands) == 50)
    unseen = simulate(settings.game, 50, seed=0, first=sum(n for _, n, _ in schooling.seen))
    assert np.array_equal(learned.events, unseen.events)
