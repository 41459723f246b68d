"""Rows, and targets of the history and of the posterior."""

from dataclasses import replace

import numpy as np
import pytest
from support.tables import written_hand

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.predictors import ProbePlan
from pokerbeliefs.probes.probe_set import Extracted, read_probe_set, write_probe_set
from pokerbeliefs.probes.rows import betting_rows
from pokerbeliefs.probes.sampling import draw_probe_set, labelled
from pokerbeliefs.probes.settings import BUILT_IN_TARGETS, TARGETS_OF_POSTERIOR, LabelSettings
from pokerbeliefs.probes.targets import TARGETS, Target, postflop

AS_STORED = LabelSettings(seed=0, rollouts=10)


def of_ranges(read, **options):
    return Target(
        lambda *_, posterior: read(posterior.ranges),
        is_betting,
        turn="opponent",
        uses=["posterior"],
        **options,
    )


def test_a_row_is_a_hand_a_step_and_a_viewer():
    hand = written_hand("d dh p1 AsAd, d dh p2 KsKd, p2 cbr 250, p1 cc, d db 2c7h9c, p1 cc")
    rows = betting_rows({"test": hand}).seen_from(np.array([0, 0, 1]))
    assert rows.keys()[["hand", "step", "viewer"]].to_numpy().tolist() == [
        [0, 2, 0],
        [0, 3, 0],
        [0, 5, 1],
    ]
    assert (rows.at_own_turn.tolist(), rows.has_acted.tolist()) == (
        [False, True, False],
        [False, False, True],
    )
    assert to_text(rows[:1].inputs(after_action=True).tokens) == "<BOS> p1 AsAd p2 ???? p2 cbr 75%"
    assert to_text(rows[2:].inputs().tokens).startswith("<BOS> p1 ???? p2 KsKd")


def test_the_config_knows_each_built_in_target():
    assert set(BUILT_IN_TARGETS) == set(TARGETS)
    assert set(TARGETS_OF_POSTERIOR) == {n for n, t in TARGETS.items() if t.is_of_posterior}


def test_a_target_may_be_a_vector_of_the_history(hands, settings):
    def raises_and_folds(_decisions, _settings, history):
        return [[np.sum(earlier["kind"] == kind) for kind in (2, 0)] for earlier in history]

    target = Target(raises_and_folds, postflop, uses=["history"])
    drawn = draw_probe_set({"test": hands[:40]}, "decision", target, settings.probes.sets)
    words = [to_text(tokens).split() for tokens in drawn.inputs.to_arrow().to_pylist()]
    assert len(words) > 50
    assert drawn.labels.tolist() == [[seen.count("cbr"), seen.count("f")] for seen in words]


def test_a_target_of_the_posterior_gets_the_observers_ranges_and_the_prior(
    hands, settings, population, tmp_path
):
    asked = "decision", of_ranges(lambda ranges: ranges), settings.probes.sets
    write_probe_set(
        draw_probe_set({"test": hands[:15]}, *asked, agents=settings.game.agents), tmp_path / "rows"
    )
    drawn, observer = read_probe_set(tmp_path / "rows"), Observer(hands[:15], population)
    assert len(drawn) > 30
    for row in drawn.rows.itertuples():
        true = observer.watch(row.hand, row.viewer).ranges[row.step - 1, row.seat]
        assert row.seat != row.viewer
        assert drawn.labels[row.Index] == pytest.approx(true)
        assert drawn.prior[row.Index] == pytest.approx((true > 0) / np.count_nonzero(true))
    with pytest.raises(InputError, match="pass `agents`"):
        draw_probe_set({"test": hands[:15]}, *asked)


@pytest.mark.parametrize("name", TARGETS_OF_POSTERIOR)
def test_stored_summaries_give_the_labels_that_the_observer_gives_afresh(name, watched):
    rows = watched[TARGETS[name].eligible(watched)][::-97]
    afresh = TARGETS[name].labels(replace(rows, summaries=None), AS_STORED)
    assert afresh == pytest.approx(TARGETS[name].labels(rows, AS_STORED), abs=1e-6)


def test_the_prior_of_the_built_in_targets_is_what_no_action_has_moved(watched):
    opening = watched[(watched.steps == 6) & ~watched.at_own_turn][:30]
    for name in ("range_strength", "range_classes", "range_169", "style"):
        prior = TARGETS[name].prior_labels(opening, AS_STORED)
        assert prior == pytest.approx(TARGETS[name].labels(opening, AS_STORED), abs=2e-3)


@pytest.mark.parametrize("classes", [None, ("low", "high")])
def test_features_that_hold_only_the_prior_score_nothing_on_what_remains(
    watched, settings, classes
):
    def aces(ranges):
        share = ranges @ (HOLDINGS >= 48).any(axis=1)
        return share > 0.14 if classes else share

    target = of_ranges(aces, classes=classes)
    rows = labelled(watched[target.eligible(watched)], target, AS_STORED)
    noise = np.random.default_rng(0).normal(size=(len(rows), 1))
    layers = {
        "trained": [np.column_stack([rows.labels, rows.prior]) + 1e-4 * noise],
        "untrained": [noise],
    }
    data = Extracted(rows, layers, np.zeros((len(rows), 80)))
    results = run_experiment(
        {"simulated": data}, settings.probes.fitting, plan=ProbePlan(("linear",))
    )
    scores = select(metrics_table(results.metrics), analysis="probes").query("metric != 'r'")
    score = scores.set_index(["features", "variant"])["value"]
    assert min(score["trained", "natural"], score["trained", "less_prior"]) > 0.99
    assert score["never_updates", "natural"] > score["untrained", "natural"] + 0.1
    if classes:
        assert scores.groupby("variant")["n"].first()["less_prior"] == np.sum(
            (rows.labels != rows.prior)[rows.rows["split"] == "test"]
        )
    else:
        assert score["never_updates", "less_prior"] < 0.05
