"""Datasets, features from elsewhere, and the single probe."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from support import FAULT_CASES, ROOT
from support.language_models import save_language_model
from transformers import AutoTokenizer

import pokerbeliefs as pb
from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.metrics import select
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.storage import read_hands


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return pb.write_dataset(tmp_path_factory.mktemp("data"), 600, 3, "reference", layers=[3, 1])


def test_the_arrays_are_in_the_order_of_the_table(dataset, reference, population):
    folder = dataset.folder
    rows, posterior = pd.read_parquet(folder / "rows.parquet"), np.load(folder / "posterior.npy")
    holdings, layer = np.load(folder / "holdings.npy"), np.load(folder / "trained/layer_03.npy")
    assert not rows.duplicated(["hand", "step", "viewer"]).any()
    assert rows.groupby("hand")["split"].nunique().max() == 1
    observer = Observer(read_hands(folder / "hands.parquet"), population)
    tokenizer = AutoTokenizer.from_pretrained(REFERENCE_MODEL)
    for row in rows.sample(40, random_state=0).itertuples():
        beliefs = observer.watch(row.hand, row.viewer)
        assert np.allclose(posterior[row.Index], beliefs.ranges[row.step - 1, row.seat])
        assert np.allclose([row.ideal_f, row.ideal_cc, row.ideal_cbr], beliefs.kinds[row.step])
        held = np.isin(holdings, [row.player_cards, row.player_cards[2:] + row.player_cards[:2]])
        assert posterior[row.Index, held].item() > 0
        assert row.text.endswith(f"p{row.seat + 1}")
        assert f"p{row.viewer + 1} {row.viewer_cards}" in row.text
        assert row.text.count("????") == 5
        with torch.no_grad():
            states = reference(
                **tokenizer(row.text, return_tensors="pt"), output_hidden_states=True
            )
        assert np.allclose(layer[row.Index], states.hidden_states[3][0, -1], atol=1e-3)
    assert rows["equity"].notna().equals(rows["seat"] == rows["viewer"])
    assert np.isnan(np.load(folder / "range_169.npy")[:, 0]).tolist() == [
        *rows["range_strength"].isna()
    ]


@pytest.mark.parametrize("target", ["equity_postflop", "range_strength"])
def test_the_labels_themselves_score_perfectly_and_noise_does_not(dataset, target):
    labels = dataset.table[[target]].fillna(0).to_numpy()
    noise = np.random.default_rng(0).normal(size=(2, len(labels), 3))
    metrics = pb.score_features(dataset.folder, {"labels": labels, "noise": noise}, target)
    best = select(metrics, analysis="probes", variant="natural", metric="r2").set_index("features")
    assert best["value"]["labels"] > 0.999 > best["value"]["trained"] > 0.5 > best["value"]["noise"]
    assert {"untrained", "shuffled", "tokens", "public_history"} <= set(best.index)
    layers = select(metrics, analysis="probe_layers").groupby("features")["layer"].agg(set)
    assert (layers["trained"], layers["noise"]) == ({1, 3}, {0, 1})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda good: {"mine": good[1:]}, "do not match the rows"),
        (lambda good: {"mine": [good, good[:, :1]]}, "do not match the rows"),
        (
            lambda good: {"mine": np.where(np.arange(len(good))[:, None] == 7, np.nan, good)},
            "row 7",
        ),
        (lambda good: {"mine": good.astype(str)}, "should be numbers"),
        (lambda good: {"trained": good}, "may not be named"),
        (lambda _: {"mine": ROOT / "README.md"}, "not a whole .npy file"),
    ],
)
def test_bad_features_are_refused(dataset, change, reason):
    with pytest.raises(pb.InputError, match=reason):
        pb.score_features(dataset, change(np.ones((len(dataset.table), 2))), "equity")


def test_a_table_that_was_reordered_is_refused(dataset, tmp_path):
    from pokerbeliefs.benchmark.dataset import FORMAT

    folder = shutil.copytree(dataset.folder, tmp_path / "copy")
    FORMAT.write(dataset.table[::-1], folder / "rows.parquet")
    with pytest.raises(pb.InputError, match="no longer match"):
        pb.score_features(folder, {}, "equity")


def test_force_replaces_a_dataset_but_never_a_users_files(command, tmp_path):
    words = "dataset", "--hands", 5, "--out"
    assert command(*words, "data")[0] == 0
    assert "Add --force" in command(*words, "data")[0]
    assert command(*words, "data", "--force")[0] == 0
    for _ in range(2):
        assert command(*words, "data", "--force", "--model", "reference")[0] == 0
    (nested := tmp_path / "data/trained/latents.npy").write_text("mine")
    assert "also holds trained/latents.npy" in command(*words, "data", "--force")[0]
    nested.unlink()
    (tmp_path / "data/mine.npy").write_text("mine")
    assert "also holds mine.npy" in command(*words, "data", "--force")[0]
    assert "is no dataset" in command(*words, tmp_path, "--force")[0]
    assert (tmp_path / "data/mine.npy").read_text() == "mine"


def test_probe_prints_what_it_stores(command, tmp_path):
    words = "probe", "equity_postflop", "--hands", 100, "--layer", 3, "--out", "scores.csv"
    status, printed = command(*words)
    scores = select(pd.read_csv(tmp_path / "scores.csv"), analysis="probes", metric="r")
    ours, blank = (select(scores, features=name).iloc[0] for name in ("trained", "untrained"))
    assert (status, ours["layer"]) == (0, 3)
    assert ours["low"] > blank["high"]
    assert f"{ours['value']:.3f} [{ours['low']:.3f}, {ours['high']:.3f}]" in printed
    assert "trees on the public history" in printed


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["equty"], "one of hand_rank_4"),
        (["equity", "--layer", 9], "no layer 9"),
        (["equity", "--hands", 10**7], "from 4 to 100,000"),
        (["hand_rank_9", "--hands", 4], "use more hands"),
    ],
)
def test_probe_names_what_is_wrong(command, words, reason):
    assert reason in command("probe", *words)[0]


def test_the_commands_take_a_language_model(command, tmp_path):
    save_language_model(tmp_path / "lm")
    model = "--model", "lm"
    assert "shuffled labels" in command("probe", "equity", *model, "--hands", 15)[1]
    (tmp_path / "few.yaml").write_text(
        "pages: {hands: {fit: 20, validation: 15}}\nlens: {steps: 5}"
    )
    hand = ROOT / "resources/example_hands.phhs", "--number", 3
    assert (
        command("explain", *hand, *model, "--configfile", "few.yaml", "--out", "hand.html")[0] == 0
    )
    assert "to say what a hidden player holds" in command("range", *hand, *model)[0]
    open_hand = FAULT_CASES / "files/nine_players.phh"
    assert "cbr\n" in command("predict", open_hand, *model)[1]
    (tmp_path / "gap.phh").write_text(open_hand.read_text().replace("'p7 f'", "'<GAP>'"))
    assert "fills no gap" in command("predict", "gap.phh", *model)[0]


def test_the_api_is_documented_and_costs_nothing_until_it_is_used():
    page = (ROOT / "docs/api.md").read_text()
    assert all(getattr(pb, name) and f"`{name}" in page for name in pb.__all__)
    check = "import sys, pokerbeliefs.cli; sys.exit(bool({'numpy', 'torch'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.slow
def test_the_example_goes_from_a_model_to_a_scored_method(tmp_path):
    script = [sys.executable, ROOT / "examples/score_a_method.py"]
    subprocess.run(script, cwd=tmp_path, check=True)
    scores = select(pd.read_csv(tmp_path / "scores.csv"), analysis="probes", metric="r")
    r = scores.set_index("features")["value"]
    assert r["trained"] > r["eight_components"] > r["shuffled"]
