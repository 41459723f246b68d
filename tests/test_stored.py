"""Files that releases wrote must go on opening. Never write them again: add a folder."""

import json
import shutil

import numpy as np
import pytest
import torch
from support import ROOT

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.metrics import METRICS
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.phh_reader import read_phh
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.sequences import stored_chunks
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.storage import load_probes
from pokerbeliefs.report.cautions import cautions

STORED = ROOT / "tests" / "stored" / "version-1"


def test_hands_and_their_tokens():
    hands, as_text = read_hands(STORED / "hands.parquet"), read_phh(STORED / "hands.phhs")
    assert len(hands) == 3
    assert np.array_equal(hands.events, as_text.events)
    assert np.array_equal(hands.finishing_stacks, as_text.finishing_stacks, equal_nan=True)
    (tokens,) = stored_chunks([STORED / "tokens.parquet"])
    assert np.array_equal(tokens().padded(), encode(hands).sequences.padded())


def test_a_model():
    logits = load_model(STORED / "model")(torch.tensor([[1, 7, 9]])).logits
    assert logits[0, -1, :3].tolist() == pytest.approx([-0.0359, -0.0551, 0.0113], abs=1e-4)


def test_probes_and_metrics():
    probes = load_probes(STORED / "probes.safetensors", "natural", "linear")
    assert probes(torch.tensor([[[10.0, 100.0]]])).item() == 2 * 10 + 3 * 100 + 1
    (row,) = METRICS.read_frame(STORED / "metrics.parquet").dropna(axis=1).to_numpy().tolist()
    assert row == ["probes", 2, "r", 0.5, 0.25, 0.75, 9]


def test_a_model_of_version_1_says_what_it_does_not_know():
    settings = load_settings(trained_model=STORED / "model", game={"players": 2})
    (caution,) = cautions(settings)
    assert "does not record its game, its recipe or its training hands" in caution


@pytest.mark.parametrize("change", ["a setting added since", "a setting removed since"])
def test_a_model_outlives_changes_to_the_settings(change, reference, tmp_path):
    folder = shutil.copytree(REFERENCE_MODEL, tmp_path / "model")
    config, record = (json.loads((folder / f"{n}.json").read_text()) for n in ("config", "record"))
    stored = config["pokerbeliefs_start"]["settings"], record["recipe"]["examples"], record["game"]
    for settings, key in zip(stored, ("dropout", "length_window", "stack"), strict=True):
        if change == "a setting added since":
            del settings[key]
        else:
            settings["retired"] = 1
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "record.json").write_text(json.dumps(record))
    assert load_settings(trained_model=folder).examples.batch_size == 32
    twins = (untrained_twin(model).state_dict() for model in (load_model(folder), reference))
    torch.testing.assert_close(*twins, rtol=0, atol=0)
