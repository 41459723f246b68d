"""Features and directions that a user computed elsewhere, checked before anything is fitted."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError

type Features = Array | Sequence[Array] | Path | str
"""(rows, width), or one such array for each layer, or a `.npy` file of either."""

MODELS = ("trained", "untrained", "untrained_wide")
_CONTROLS = {
    "history_features",
    "majority",
    "never_updates",
    "next_token",
    "opponents",
    "present_state_next_token",
    "public_history",
    "shuffled",
    "tokens",
}


def checked_features(features: Mapping[str, Features], rows: int) -> dict[str, list[Array]]:
    """Each as a list of layers (rows, width)."""
    if taken := features.keys() & {*_CONTROLS, *MODELS}:
        raise InputError(f"features may not be named {sorted(taken)}: controls have those names")
    checked = {}
    for name, given in features.items():
        values = read_array(given) if isinstance(given, Path | str) else given
        is_layered = isinstance(values, list | tuple) or np.ndim(values) == 3
        layers = [np.asarray(layer) for layer in (values if is_layered else [values])]
        shapes = sorted({layer.shape for layer in layers})
        if len(shapes) != 1 or len(shapes[0]) != 2 or shapes[0][0] != rows or not shapes[0][1]:
            raise InputError(
                f"the features {name} do not match the rows: each layer should have the one shape"
                f" ({rows}, width), and not {' or '.join(map(str, shapes))}"
            )
        checked[name] = [_finite(layer, f"the features {name}") for layer in layers]
    return checked


def read_vectors(file: Path, width: int, count: int | None = None) -> Array:
    """(vectors, width) directions in a model's stream. A single one is repeated to `count`."""
    vectors = np.atleast_2d(_finite(read_array(file), str(file))).astype(np.float32)
    if vectors.shape[1:] != (width,) or (count and len(vectors) not in (1, count)):
        wanted = f"({width},) or ({count}, {width})" if count else f"(directions, {width})"
        raise InputError(f"{file} should have the shape {wanted}, and not {vectors.shape}")
    if not vectors.any():
        raise InputError(f"{file} holds only zeros")
    return np.broadcast_to(vectors, (count or len(vectors), width))


def read_array(file: Path | str) -> Array:
    try:
        return np.lib.format.open_memmap(file, mode="r")
    except ValueError:
        raise InputError(f"{file} is not a whole .npy file of numbers") from None


def _finite(values: Array, name: str) -> Array:
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} should be numbers, and not {values.dtype}")
    if not (is_finite := np.isfinite(values)).all():
        raise InputError(f"NaN or infinity in {name}, first in row {np.argwhere(~is_finite)[0, 0]}")
    return values
