"""Where torch computes, and in what precision."""

from collections.abc import Sequence

import torch

from pokerbeliefs.core.errors import InputError


def choose_devices(name: str, gpus: Sequence[int], processes: int = 1) -> list[torch.device]:
    """A device for each process, given the `device` setting and the GPUs that were granted."""
    if name == "cpu" or (name == "auto" and not gpus and not torch.cuda.is_available()):
        return [torch.device("cpu")] * processes
    if not torch.cuda.is_available():
        asked = "this job was granted a GPU" if gpus else "cuda is asked for"
        if torch.version.cuda or torch.version.hip:
            cause = "the driver may be missing, or too old for this torch"
        else:
            cause = f"torch {torch.__version__} is a build without CUDA"
        raise InputError(
            f"device: {asked}, but torch sees no GPU: {cause}. Mend that, or set `device: cpu`"
        )
    gpus = gpus or range(torch.cuda.device_count())
    if len(gpus) < processes:
        raise InputError(f"training_processes: {processes} need a GPU each; there are {len(gpus)}")
    torch.cuda.set_device(gpus[0])
    return [torch.device("cuda", gpu) for gpu in gpus[:processes]]


def mixed_precision(device: torch.device, *, training: bool = False) -> torch.autocast:
    """bfloat16 where it is fast. A CPU uses it only to train, so that its scores stay exact."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_uses_bfloat16(device, training))


def training_precision(device: torch.device) -> torch.dtype:
    """For code that casts once, where `mixed_precision` would at every step."""
    return torch.bfloat16 if _uses_bfloat16(device, True) else torch.float32


def _uses_bfloat16(device: torch.device, training: bool) -> bool:
    if device.type == "cpu":
        return training and _cpu_gains_from_bfloat16()
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def _cpu_gains_from_bfloat16() -> bool:
    """Without AMX, Intel's bfloat16 is slower than its float32. Only AMD has SSE4a."""
    has = torch.cpu.get_capabilities().get
    return has("amx_bf16", False) or (has("avx512_bf16", False) and has("sse4a", False))
