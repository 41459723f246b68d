"""Distributed alignment search (Geiger et al., 2023): learning which subspace to swap."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array


def swapped(base: Tensor, source: Tensor, basis: Tensor) -> Tensor:
    """`base` (rows, width), but equal to `source` along the orthonormal `basis` (width, rank)."""
    return base + (source - base) @ basis @ basis.T


def random_bases(width: int, ranks: Sequence[int], seed: int, device: torch.device) -> list[Tensor]:
    generator = torch.Generator().manual_seed(seed)
    draws = (torch.randn(width, rank, generator=generator) for rank in ranks)
    return [_orthonormal(draw).to(device) for draw in draws]


def learn_bases(
    start: list[Tensor],
    loss: Callable[[list[Tensor], Array], Tensor],
    batches: Sequence[Array],
    learning_rate: float,
) -> list[Tensor]:
    """One step of Adam on each batch. `loss` sums a term for each basis, so they learn apart."""
    spans = [basis.clone().requires_grad_() for basis in start]
    optimizer = torch.optim.Adam(spans, betas=(0.9, 0.95))
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = learning_rate * (1 - step / len(batches))
        optimizer.zero_grad()
        loss(list(map(_orthonormal, spans)), batch).backward(inputs=spans)
        optimizer.step()
    return [_orthonormal(span.detach()) for span in spans]


def _orthonormal(span: Tensor) -> Tensor:
    return torch.linalg.qr(span).Q
