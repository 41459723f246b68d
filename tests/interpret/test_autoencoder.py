import json

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file
from sklearn.metrics import f1_score
from support.tables import written_hand

from pokerbeliefs.hands.replay import replay
from pokerbeliefs.interpret.autoencoder import fit_autoencoder, load_autoencoder, save_autoencoder
from pokerbeliefs.interpret.detectors import best_detectors
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.stream import activations
from pokerbeliefs.model.tokenizer import new_tokenizer
from pokerbeliefs.studies.autoencoder.concepts import card_concepts
from pokerbeliefs.studies.autoencoder.run import study_autoencoders


@pytest.fixture(scope="module")
def planted(settings):
    """Each row is three of 48 directions in 32 dimensions, scaled and off centre."""
    generator = np.random.default_rng(0)
    atoms = generator.standard_normal((48, 32))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    used = generator.random((20000, 48)).argsort(axis=1)[:, :3]
    rows = (generator.uniform(5, 15, (20000, 3, 1)) * atoms[used]).sum(axis=1) + 7
    sizes = settings.autoencoder.model_copy(
        update={"latents": 64, "active": 3, "learning_rate": 0.01}
    )
    return atoms, rows.astype(np.float32), fit_autoencoder(rows.astype(np.float32), sizes)


def test_a_planted_dictionary_is_recovered(planted):
    atoms, rows, coder = planted
    assert (atoms @ coder.decoder.numpy().T).max(axis=1).min() > 0.95
    errors = coder.rebuild(torch.tensor(rows)).numpy() - rows
    assert np.square(errors).sum() < 0.1 * np.square(rows - rows.mean(axis=0)).sum()


def test_the_stored_files_compute_the_same_by_sparsifys_formula(planted, tmp_path):
    _, rows, coder = planted
    save_autoencoder(coder, tmp_path / "layer")
    config = json.loads((tmp_path / "layer/cfg.json").read_text())
    stored = load_file(tmp_path / "layer/sae.safetensors")
    assert stored["W_dec"].shape == (config["num_latents"], config["d_in"])
    scores = (rows[:50] - stored["b_dec"]) @ stored["encoder.weight"].T + stored["encoder.bias"]
    scores[scores < np.sort(scores, axis=1)[:, [-config["k"]]].clip(0)] = 0
    rebuilt = load_autoencoder(tmp_path / "layer").rebuild(torch.tensor(rows[:50]))
    assert np.allclose(rebuilt, scores @ stored["W_dec"] + stored["b_dec"], atol=1e-3)


@given(st.integers(0, 1000))
def test_the_best_detector_is_the_best_of_all_units_and_thresholds(seed):
    generator = np.random.default_rng(seed)
    units, concept = generator.integers(3, size=(12, 2)).astype(float), np.arange(12) < 4
    (found,) = best_detectors(units, [concept])
    best = max(f1_score(concept, unit >= level) for unit in units.T for level in range(3))
    assert f1_score(concept, found(units)) == pytest.approx(best)


@pytest.mark.parametrize(
    ("hole", "flop", "concepts"),
    [
        ("Ah2h", "3h4h9c", {"high_card", "flush_draw", "straight_draw"}),
        ("9s9d", "2c7hKc", {"pair", "pocket_pair"}),
        ("Ah2d", "KsQd3c", {"high_card"}),
        ("5h6d", "7s8d9c", {"straight"}),
    ],
)
def test_card_concepts(hole, flop, concepts):
    hand = written_hand(f"d dh p1 {hole}, d dh p2 ????, p2 cc, p1 cc, d db {flop}, p1 cc")
    masks = card_concepts(replay(hand).decisions[-1:])
    assert {name for name, mask in masks.items() if mask[0]} == concepts


def test_a_latents_top_hands_excite_it_as_listed(model, untrained, betting, settings):
    sizes = settings.autoencoder.model_copy(update={"latents": 32, "steps": 20, "layers": [2]})
    (learned,) = study_autoencoders(model, untrained, betting, sizes)
    top = learned.top_hands[learned.top_hands["latent"] < 4]
    tokens = new_tokenizer()(top["seen"].tolist())["input_ids"]
    hands = Sequences(np.concatenate(tokens), np.cumsum([0, *map(len, tokens)]))
    latents = learned.autoencoder.latents(activations(model, ReadPoints.at_ends(hands))[2])
    assert latents[np.arange(len(top)), top["latent"]] == pytest.approx(top["activation"], rel=1e-3)
    assert top.groupby("latent")["activation"].is_monotonic_decreasing.all()

    # A latent is not said to detect what it tells no better than always saying yes.
    scores = pd.DataFrame(learned.metrics).query("metric == 'concept_f1'")
    scores = scores.pivot_table("value", "target", "features")
    named = set(" ".join(learned.top_hands["detects"].dropna()).split())
    trivial = set(scores.index[scores["trained"] == scores["majority"]])
    assert not np.allclose(scores["trained"], scores["untrained"], atol=0.02)
    assert named
    assert trivial
    assert not named & trivial
