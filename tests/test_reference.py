"""The shipped model is only as good as its match with today's simulator and encoding."""

import hashlib
import json

import numpy as np
import pytest
from support.workflow import Lab

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.nested import merged
from pokerbeliefs.core.project import REFERENCE_MODEL, SHIPPED_MODELS
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.abilities import was_ever_asked
from pokerbeliefs.model.encoding import encode, in_view
from pokerbeliefs.model.record import read_record
from pokerbeliefs.model.settings import Recipe
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.poker.settings import recorded_game
from pokerbeliefs.studies.evaluation.whole_hands import is_well_formed, sample_hands
from pokerbeliefs.studies.hand_pages.cache import PAGE_PROBES_FILE, owner_of
from pokerbeliefs.studies.hand_pages.page_probes import load_page_probes


def test_the_simulator_and_the_encoding_give_the_tokens_that_it_was_trained_on(settings):
    """If this fails, undo the change or train a new reference model."""
    trained_on = json.loads((REFERENCE_MODEL / "trained_on.json").read_text())
    hands = simulate(settings.game, trained_on["first_hands"], settings.hands.seed, "model")
    sequences = encode(hands).sequences
    assert hashlib.sha256(sequences.tokens).hexdigest() == trained_on["tokens_sha256"]
    assert to_text(in_view(sequences[:1], np.array([2])).tokens) == trained_on["first_hand_from_p3"]


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_a_shipped_models_page_probes_were_fitted_on_it(name):
    folder = SHIPPED_MODELS[name]
    owner = owner_of(load_model(folder), recorded_game(read_record(folder).game))
    assert load_page_probes(folder / PAGE_PROBES_FILE)[1] == owner


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_a_shipped_models_recipe_describes_it_and_it_is_small(name, settings):
    folder = SHIPPED_MODELS[name]
    last_stage = max(folder.glob("training*.yaml"), key=lambda file: file.stem)
    overlay, record = load_settings(last_stage), read_record(folder)
    # Settings that are newer than the record must be at their defaults.
    recorded = merged(settings.recipes()["main", 0].model_dump(), record.recipe)
    assert Recipe.model_validate(recorded) == overlay.recipes()["main", 0]
    start = json.loads((folder / "config.json").read_text())["pokerbeliefs_start"]["settings"]
    assert settings.model.model_dump() | start == overlay.model.model_dump() | {"pretrained": None}
    series = record.simulated[0]
    assert recorded_game(record.game) == recorded_game(series.game) == overlay.game
    assert (series.seed, series.count) == (overlay.hands.seed, overlay.hands.model)
    assert sum(file.stat().st_size for file in folder.iterdir()) < 6e6


@pytest.mark.parametrize("name", ["reference", "asked"])
def test_the_first_stages_recipe_is_the_one_that_a_model_began_with(name, settings):
    first = load_settings(REFERENCE_MODEL / "training.yaml")
    record = read_record(SHIPPED_MODELS[name])
    series = record.simulated[-1]
    assert recorded_game(series.game) == first.game
    assert (series.seed, series.count) == (first.hands.seed, first.hands.model)
    for size in ("layers", "width", "heads", "mlp_width", "context"):
        assert record.recipe["model"][size] == getattr(first.model, size)
    recorded = merged(settings.recipes()["main", 0].model_dump(), record.earlier_recipes[-1])
    assert Recipe.model_validate(recorded) == first.recipes()["main", 0]


def test_the_reference_model_was_never_asked():
    record = read_record(REFERENCE_MODEL)
    assert len(record.earlier_recipes) == len(record.simulated) - 1
    assert not was_ever_asked(record)


def test_the_reference_model_writes_whole_hands(reference):
    assert sum(is_well_formed(text, 6) for text in sample_hands(reference, 100, seed=0)) >= 95


def test_its_config_runs_every_analysis_and_trains_nothing(tmp_path):
    default, shipped = (Lab(tmp_path, base=base).stale() for base in ("config", "reference"))
    assert set(default) - set(shipped) == {"tokenizer", "encode", "train", "figure_training_curves"}
