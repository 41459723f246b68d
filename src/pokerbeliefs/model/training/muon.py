"""Muon: momentum whose every update is made nearly orthogonal.

`torch.optim.Muon` orthogonalises one matrix at a time, and always in bfloat16, which many CPUs
emulate slowly. This is the same step on all matrices of one shape, in float32 on those CPUs.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from pokerbeliefs.core.devices import mixed_precision

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ITERATIONS = 5
_ADAMW_RMS = 0.2


def orthogonalise(matrices: Tensor) -> Tensor:
    """Push the singular values of each matrix (batch, rows, columns) towards one."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices


class Muon(torch.optim.Optimizer):
    """Steps are as large as AdamW's at the same rate, however a matrix is transposed."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": group} for group in by_shape.values()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - _MOMENTUM)
            with mixed_precision(gradients.device, training=True):
                updates = orthogonalise(gradients.lerp(momentum, _MOMENTUM))
            scale = _ADAMW_RMS * max(matrices[0].shape) ** 0.5
            updates = updates.to(gradients.dtype, memory_format=torch.contiguous_format)
            torch._foreach_mul_(matrices, 1 - rate * group["weight_decay"])
            torch._foreach_sub_(matrices, updates.unbind(), alpha=rate * scale)
