"""Other models, and methods of a user's own, through the whole workflow."""

import numpy as np
import pytest
from support.language_models import save_language_model
from support.reports import assert_report_can_be_checked

import pokerbeliefs as pb
from pokerbeliefs.core.metrics import select
from pokerbeliefs.model.storage import load_model

pytestmark = pytest.mark.slow

LEAN = {
    "probes": {"targets": {"paper": [], "decision": ["equity_postflop"]}},
    "edits": {"targets": ["equity_postflop"]},
    "beliefs": {"targets": ["range_strength"]},
}
OFF = dict.fromkeys(["toy", "authors", "answers", "next_move", "patching"], False)
EDITS_AND_LAYERS = {"probes", "lens", "autoencoder", "steering", "interchange", "erasure"}


def test_llama_and_neox_are_trained_with_two_seeds_and_reported(empty_lab, visit):
    study = LEAN | {
        "studies": OFF | dict.fromkeys(["lens", "autoencoder", "interchange", "erasure"], False),
        "maps": {"methods": []},
        "sweep": {"model.architecture": ["llama", "gpt_neox"]},
    }
    assert "circuits" not in empty_lab.stale(**study)
    study["studies"] |= {"beliefs": False, "steering": False}
    empty_lab.run(**study, seeds=[0, 1])
    for name in ("llama", "gpt_neox"):
        model = load_model(empty_lab.results / f"models/architecture_{name}-seed1/trained")
        assert model.config.model_type == name
    losses = select(empty_lab.metrics(), metric="log_loss", features="trained", variant="all")
    assert len(losses := select(losses, dataset="simulated")) == 4
    assert losses["value"].max() < 2  # Untrained, it is about log 80.
    page = visit(empty_lab.results / "report.html")
    assert "alone agree" in page.inner_text("#claims")
    assert "The study circuits: it knows where only GPT-2" in page.inner_text("body")
    assert_report_can_be_checked(page, empty_lab.metrics())


def test_a_language_model_is_studied_beside_a_users_own_methods(empty_lab, visit):
    folder, generator = empty_lab.folder, np.random.default_rng(0)
    save_language_model(folder / "lm")
    table = pb.write_dataset(folder / "decisions", 120).table
    np.save(folder / "labels.npy", table[["equity_postflop"]].fillna(0))
    np.save(folder / "dictionary.npy", generator.normal(size=(10, 32)))
    np.save(folder / "direction.npy", generator.normal(size=31))
    study = LEAN | {
        "trained_model": "lm",
        "studies": {"toy": False},
        "own_features": {
            "dataset": "decisions",
            "files": {"labels": "labels.npy"},
            "targets": ["equity_postflop"],
        },
        "autoencoder": {"layers": [1], "dictionaries": {"atoms": "dictionary.npy"}},
        "steering": {"directions": {"push": {"equity_postflop": "direction.npy"}}},
    }
    shown = empty_lab.run(**study, succeeds=False, cores=1)
    assert "direction.npy should have the shape (32,) or (3, 32)" in shown
    assert not (empty_lab.results / "models").exists()

    np.save(folder / "direction.npy", generator.normal(size=32))
    empty_lab.run(**study)
    metrics = empty_lab.metrics()
    assert EDITS_AND_LAYERS | {"belief_behaviour"} <= set(metrics["analysis"])
    own = select(metrics, analysis="probes", dataset="exported", probe="linear", metric="r")
    assert select(own, features="labels")["value"].item() > 0.999
    assert {"atoms", "pca", "ica"} <= set(select(metrics, metric="concept_f1")["features"])
    assert "output_bias" in set(select(metrics, metric="push_gain")["features"])
    page = visit(empty_lab.results / "report.html")
    assert page.locator("#figure-own_features").count() == 1
    for words in ("This is a language model", "The study answers: a language model is scored"):
        assert words in page.inner_text("body")
    assert_report_can_be_checked(page, metrics)
