"""Running the trained and the untrained model over a probe set."""

from pathlib import Path

from transformers import GPT2LMHeadModel

from pokerbeliefs.model.residual import Reading, activations, read_all, write_activations
from pokerbeliefs.probes.probe_set import ROWS_FILE, Extracted, ProbeSet, write_probe_set


def extract(probe_set: ProbeSet, trained: GPT2LMHeadModel, untrained: GPT2LMHeadModel) -> Extracted:
    """In memory, for sets of a modest size."""
    reading = _reading(probe_set)
    read = read_all(trained, reading)
    layers = {"trained": list(read.layers), "untrained": list(activations(untrained, reading))}
    return Extracted(probe_set, layers, read.log_probabilities)


def extract_to_folder(
    probe_set: ProbeSet, trained: GPT2LMHeadModel, untrained: GPT2LMHeadModel, folder: Path
) -> None:
    """Streamed to disk, for `open_extracted`."""
    write_activations(trained, _reading(probe_set), folder / "trained")
    write_activations(untrained, _reading(probe_set), folder / "untrained")
    write_probe_set(probe_set, folder / ROWS_FILE)


def _reading(probe_set: ProbeSet) -> Reading:
    return (Reading.pooled if probe_set.pooled else Reading.at_ends)(probe_set.inputs)
