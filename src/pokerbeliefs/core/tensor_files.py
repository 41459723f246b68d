"""Named tensors as safetensors, with text beside them."""

from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing


def write_tensors(tensors: dict[str, Tensor], path: Path, **about: str) -> None:
    # The library's own `save_file` ignores the umask.
    data = save({name: tensor.contiguous() for name, tensor in tensors.items()}, about)
    with replacing(path) as draft:
        draft.write_bytes(data)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, file.metadata() or {}
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}") from None
