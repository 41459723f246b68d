"""Models are scored on the right hands, and what cannot be scored is said."""

import json

import numpy as np
import pytest
from support import ROOT

from pokerbeliefs.core.metrics import select

pytestmark = pytest.mark.slow


def scored_hands(desk, name, dataset):
    return select(desk.metrics(name), metric="hands_too_long", dataset=dataset)["n"].item()


def test_an_adopted_model_is_scored_only_on_real_hands_that_it_never_saw(empty_desk, phh_dataset):
    (empty_desk.folder / "pluribus").symlink_to(phh_dataset / "pluribus")
    for name in ("ft", "score_ft"):
        empty_desk.run(f"{name}.yaml results/{name}/metrics.csv --config name={name}")
        assert scored_hands(empty_desk, name, "pluribus") == 1906
    summary = empty_desk.read("results/score_ft/summary.txt").decode()
    assert "9,217 of 9,217 hands read; 7,311 are not scored" in summary
    assert "learned from real hands (pluribus)" in summary

    receipt = empty_desk.read(
        "results/ft/provenance/baselines/pluribus/public_history.parquet.json"
    )
    assert set(json.loads(receipt)["inputs"]) == {
        "hands/pluribus/model-000.parquet",
        "hands/pluribus/test.parquet",
    }


def test_a_game_that_outgrows_the_context_is_refused_before_training(empty_desk):
    shown = empty_desk.run("ten_deep.yaml", succeeds=False)
    assert "model.context: only 1" in shown
    assert "rule train" not in shown


def test_models_of_different_contexts_are_scored_on_the_same_hands(empty_desk):
    empty_desk.run(
        "sweep_context.yaml results/tiny/metrics.csv --config 'probes={targets: {decision: []}}'"
    )
    losses = select(empty_desk.metrics(), metric="log_loss", features="floor", variant="all")
    assert len(losses) == 4
    assert losses["n"].nunique() == losses["value"].nunique() == 1
    assert select(empty_desk.metrics(), metric="hands_too_long")["value"].min() > 0


def test_a_target_that_never_varies_is_left_out_with_the_reason(empty_desk):
    empty_desk.run("hu10bb.yaml --config 'studies={beliefs: true, circuits: false}'")
    summary = empty_desk.read("results/tiny/summary.txt").decode()
    assert "Left out: style on simulated hands: its label never varies" in summary
    assert "nan" not in summary
    assert np.isfinite(empty_desk.metrics()["value"]).all()
    assert b"its label never varies" in empty_desk.read("results/tiny/report.html")


def test_a_model_of_format_1_is_scored_and_says_what_is_not_known(empty_desk):
    empty_desk.run(f"--config trained_model={ROOT}/tests/stored/version-1/model")
    for page in ("summary.txt", "report.html"):
        assert b"does not record its game" in empty_desk.read(f"results/tiny/{page}")
