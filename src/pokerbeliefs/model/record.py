"""What a model folder says of itself: its game, its recipe and the hands that it saw.

This module is light, since the Snakefile reads records before any job starts.
"""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.contents import file_sha256
from pokerbeliefs.core.errors import InputError

_RECORD_FILE = "record.json"
_REAL_HANDS_FILE = "real_hands.npy"


class Series(BaseModel):
    """The first `count` hands of the simulator's `model` series."""

    game: dict[str, Any]
    seed: int
    count: int


class ModelRecord(BaseModel):
    """Settings are plain mappings here, so that a record outlives changes to the config."""

    game: dict[str, Any] | None
    """None if it learned from real hands."""
    recipe: dict[str, Any]
    earlier_recipes: list[dict[str, Any]] = []
    """Of the stages that it went on from, the latest first, as far as they are on record."""
    train_on: str
    training_hands: int = 0
    step: int | None = None
    """Of a checkpoint. None for the best model of a whole run."""
    simulated: list[Series] = []
    """All that it saw, for validation or through the model that it started from included."""
    real_hands: int = 0
    """How many real ones it saw in the same ways. `real_hands_seen` says which."""
    unknown_start: str | None = None
    """A model that it started from, whose own hands are not on record."""
    commit: str | None = None
    weights_sha256: str = ""


def weights_sha256(folder: Path) -> str:
    return " ".join(map(file_sha256, sorted(folder.glob("model*.safetensors"))))


def write_record(record: ModelRecord, real_hands: Array, folder: Path) -> None:
    """Describe the weights in a folder. `real_hands` are `identities`."""
    facts = {"real_hands": len(real_hands), "weights_sha256": weights_sha256(folder)}
    text = record.model_copy(update=facts).model_dump_json(indent=2)
    (folder / _RECORD_FILE).write_text(text + "\n", encoding="utf-8")
    if len(real_hands):
        np.save(folder / _REAL_HANDS_FILE, real_hands)


def read_record(folder: Path) -> ModelRecord | None:
    """None for a folder of format version 1, or one whose weights were changed since."""
    if not (file := folder / _RECORD_FILE).is_file():
        return None
    try:
        record = ModelRecord.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(f"{file} is damaged: {error.errors()[0]['msg']}") from None
    return record if record.weights_sha256 == weights_sha256(folder) else None


def real_hands_seen(folder: Path) -> Array:
    """The `identities` of the real hands that a model is known to have seen."""
    record = read_record(folder)
    if record is None or not record.real_hands:
        return np.zeros(0, np.uint64)
    try:
        return np.load(folder / _REAL_HANDS_FILE)
    except (ValueError, EOFError) as error:
        raise InputError(f"{folder / _REAL_HANDS_FILE} is damaged: {error}") from None
