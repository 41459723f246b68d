"""The residual stream written to disk, a batch at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import CausalModel, chosen_layers, layer_taps, read_stream


def write_activations(
    model: CausalModel,
    points: ReadPoints,
    folder: Path,
    layers: Iterable[int] | None = None,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Stream `layer_00.npy` onward, each (rows, width), into a folder. Gives log probabilities."""
    folder.mkdir(parents=True, exist_ok=True)
    rows, config = len(points.sequence_of_row), model.config
    next_token = np.empty((rows, config.vocab_size), np.float32)
    layers = chosen_layers(model, layers)
    shape = rows, config.hidden_size
    files = [new_npy(folder / f"layer_{k:02d}.npy", shape, dtype) for k in layers]
    for batch in read_stream(model, points, [layer_taps(model)[layer] for layer in layers]):
        next_token[batch.rows] = batch.log_probabilities
        for stored, layer in zip(files, batch.layers, strict=True):
            with np.errstate(over="raise"):
                stored[batch.rows] = layer
    for stored in files:
        stored.flush()
    return next_token


def new_npy(path: Path, shape: tuple[int, int], dtype: DTypeLike = np.float32) -> np.memmap:
    # Writing the zeros claims the space now. A mapped file meets a full disk with a bare SIGBUS.
    with path.open("wb") as file:
        np.save(file, np.broadcast_to(np.zeros((), dtype), shape))
    return np.load(path, mmap_mode="r+")
