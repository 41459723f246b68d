"""Fresh hands for a dataset or a single probe, and the game in which to play them."""

from pathlib import Path

import numpy as np

from pokerbeliefs.config import Settings, load_settings, settings_for_model
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.folders import read_shape
from pokerbeliefs.probes.settings import SPLITS

LEAST_HANDS, MOST_HANDS = 4, 100_000

_SPLIT_ENDS = (0.6, 0.75)
"""The shares of the hands at which those for fitting end, and those for validation."""


def settings_and_context(model: Path | None, overlay: Path | str | None) -> tuple[Settings, int]:
    """The game is the one that the model learned, if it records one. Longer hands are left out."""
    if model is None:
        return (settings := load_settings(overlay)), settings.model.context
    settings = settings_for_model(model, Path(overlay) if overlay else None)
    return settings, min(settings.model.context, read_shape(model)["context"])


def fresh_hands(settings: Settings, count: int, seed: int) -> Hands:
    """From a series of their own, so that no model was trained on them, whatever the seed."""
    if not LEAST_HANDS <= count <= MOST_HANDS:
        raise InputError(f"hands: should be from {LEAST_HANDS} to {MOST_HANDS:,}")
    return simulate(settings.game, count, seed, "dataset")


def in_splits(hands: Hands) -> dict[str, Hands]:
    parts = np.split(np.arange(len(hands)), [int(end * len(hands)) for end in _SPLIT_ENDS])
    return {split: hands[part] for split, part in zip(SPLITS, parts, strict=True)}
