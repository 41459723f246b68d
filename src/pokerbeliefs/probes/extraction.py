"""Running the trained and the untrained model over a probe set."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import (
    CausalModel,
    activations,
    read_all,
)
from pokerbeliefs.model.stream_files import write_activations
from pokerbeliefs.probes.probe_set import ROWS_FILE, Extracted, ProbeSet, write_probe_set


def extract(probe_set: ProbeSet, trained: CausalModel, untrained: CausalModel) -> Extracted:
    """In memory, for sets of a modest size."""
    points = _points(probe_set)
    read = read_all(trained, points)
    layers = {"trained": list(read.layers), "untrained": list(activations(untrained, points))}
    return Extracted(probe_set, layers, read.log_probabilities)


def extract_to_folder(
    probe_set: ProbeSet, trained: CausalModel, untrained: CausalModel, folder: Path
) -> None:
    """Streamed to disk, for `open_extracted`."""
    write_stream(_points(probe_set), trained, untrained, folder)
    write_probe_set(probe_set, folder / ROWS_FILE)


def write_stream(
    points: ReadPoints,
    trained: CausalModel,
    untrained: CausalModel,
    folder: Path,
    layers: Iterable[int] | None = None,
    dtype: DTypeLike = np.float32,
) -> None:
    """For `open_stream`."""
    np.save(
        folder / "trained" / "next_token.npy",
        write_activations(trained, points, folder / "trained", layers, dtype),
    )
    write_activations(untrained, points, folder / "untrained", layers, dtype)


def _points(probe_set: ProbeSet) -> ReadPoints:
    return (ReadPoints.pooled if probe_set.pooled else ReadPoints.at_ends)(probe_set.inputs)
