"""The shipped model is only as good as its match with today's simulator and encoding."""

import hashlib
import json

import numpy as np
from support.workflow import Lab

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.nested import merged
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.encoding import encode, in_view
from pokerbeliefs.model.record import read_record
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.studies.hand_pages.cache import PAGE_PROBES_FILE, owner_of
from pokerbeliefs.studies.hand_pages.page_probes import load_page_probes


def test_the_simulator_and_the_encoding_give_the_tokens_that_it_was_trained_on(settings):
    """If this fails, undo the change or train a new reference model."""
    trained_on = json.loads((REFERENCE_MODEL / "trained_on.json").read_text())
    hands = simulate(settings.game, trained_on["first_hands"], settings.hands.seed, "model")
    sequences = encode(hands).sequences
    assert hashlib.sha256(sequences.tokens).hexdigest() == trained_on["tokens_sha256"]
    assert to_text(in_view(sequences[:1], np.array([2])).tokens) == trained_on["first_hand_from_p3"]


def test_its_page_probes_were_fitted_on_it(reference, settings):
    assert load_page_probes(REFERENCE_MODEL / PAGE_PROBES_FILE)[1] == owner_of(
        reference, settings.game
    )


def test_its_recipe_describes_it_and_it_is_small(reference):
    recipe = load_settings(REFERENCE_MODEL / "training.yaml")
    assert reference.config.pokerbeliefs_start["settings"] == recipe.model.model_dump()
    record = read_record(REFERENCE_MODEL)
    added_since = {"examples": {"empty_gap_share": 0}}
    assert merged(added_since, record.recipe) == recipe.recipes()["main", 0].model_dump(mode="json")
    assert (record.game, record.simulated[0].count) == (recipe.game.model_dump(mode="json"), 3e6)
    assert sum(file.stat().st_size for file in REFERENCE_MODEL.iterdir()) < 12e6


def test_its_config_runs_every_analysis_and_trains_nothing(tmp_path):
    default, shipped = (Lab(tmp_path, base=base).stale() for base in ("config", "reference"))
    assert set(default) - set(shipped) == {"tokenizer", "encode", "train", "figure_training_curves"}
