"""Training in several processes, as torchrun starts them. With one, all of this is a no-op."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, distributed


@contextmanager
def process_group(devices: list[torch.device]) -> Iterator[None]:
    """Join the other processes, each on its own of `devices`."""
    device = devices[int(os.environ["LOCAL_RANK"])]
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield
        distributed.barrier()
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def own_share() -> slice:
    """Which of some items fall to this process."""
    return slice(rank(), None, distributed.get_world_size() if distributed.is_initialized() else 1)


def summed_over_processes(tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    if not distributed.is_initialized():
        return tensors
    flat = torch.cat([tensor.flatten() for tensor in tensors])
    distributed.all_reduce(flat)
    parts = flat.split([tensor.numel() for tensor in tensors])
    return [part.view(tensor.shape) for part, tensor in zip(parts, tensors, strict=True)]
