"""Fitted probes as safetensors."""

from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.probes.probes import Affine, Probes

_FORMAT = "probes/1"


def save_probes(probes: dict[tuple[str, str], Probes], path: Path) -> None:
    """Store probes by variant and kind, under keys such as `natural/mlp/0/weight`."""
    tensors = {
        f"{variant}/{kind}/{depth}/{name}": tensor.contiguous()
        for (variant, kind), probe in probes.items()
        for depth, affine in enumerate(probe.maps)
        for name, tensor in affine._asdict().items()
    }
    with replacing(path) as draft:
        save_file(tensors, draft, metadata={"format": _FORMAT})


def load_probes(path: Path, variant: str, kind: str) -> Probes:
    with safe_open(path, "pt") as file:
        require_format(path, (file.metadata() or {}).get("format"), _FORMAT)
        keys = file.keys()
        maps = sorted(
            {key.rpartition("/")[0] for key in keys if key.startswith(f"{variant}/{kind}/")}
        )
        if not maps:
            raise InputError(f"{path} holds no {kind} probes for the variant {variant}")
        return Probes(
            [Affine(*(file.get_tensor(f"{m}/{f}") for f in Affine._fields)) for m in maps]
        )
