"""A dictionary that a user made elsewhere."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.interpret.autoencoder import load_autoencoder
from pokerbeliefs.interpret.components import signed_units
from pokerbeliefs.probes.own_features import read_vectors

Dictionary = Callable[[Array], Array]
"""From the stream (rows, width) to units (rows, units)."""


def read_dictionary(path: Path, width: int) -> Dictionary:
    """A `.npy` file of directions, or the folder of a TopK autoencoder."""
    if not path.is_dir():
        return partial(signed_units, read_vectors(path, width))
    coder = load_autoencoder(path)
    if coder.encoder.shape[1] != width:
        raise InputError(
            f"{path} reads a stream of width {coder.encoder.shape[1]}, and not {width}"
        )
    if not all(tensor.isfinite().all() for tensor in coder.tensors):
        raise InputError(f"NaN or infinity in {path}")
    return coder.latents
