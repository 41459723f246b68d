"""Fitted probes as safetensors."""

from pathlib import Path

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.probes.probes import Affine, Probes

_FORMAT = "probes/1"


def save_probes(probes: dict[tuple[str, str], Probes], path: Path) -> None:
    """Store probes by variant and kind, under keys such as `natural/mlp/0/weight`."""
    tensors = {
        f"{variant}/{kind}/{depth}/{name}": tensor
        for (variant, kind), probe in probes.items()
        for depth, affine in enumerate(probe.maps)
        for name, tensor in affine._asdict().items()
    }
    write_tensors(tensors, path, format=_FORMAT)


def load_probes(path: Path, variant: str, kind: str) -> Probes:
    tensors, about = read_tensors(path)
    require_format(path, about.get("format"), _FORMAT)
    maps = sorted(
        {key.rpartition("/")[0] for key in tensors if key.startswith(f"{variant}/{kind}/")}
    )
    if not maps:
        raise InputError(f"{path} holds no {kind} probes for the variant {variant}")
    return Probes([Affine(*(tensors[f"{m}/{part}"] for part in Affine._fields)) for m in maps])
