"""CUDA graphs. Without them a small model spends most of each step waiting for Python."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

_WARM_UPS = 2


class Replayed:
    """A function of tensors that is recorded once for each shape of its inputs, and then replayed.

    It must not wait for the GPU, and its results must have the same shapes at every call.
    """

    def __init__(self, function: Callable[..., Sequence[Tensor]], device: torch.device) -> None:
        self._function, self._device = function, device
        self._graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, list[Tensor]]] = {}
        # Results are copied out of the graphs, which can therefore share their memory.
        self._memory = torch.cuda.graph_pool_handle()
        self._results: list[Tensor] = []

    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        if (shapes := tuple(each.shape for each in inputs)) not in self._graphs:
            self._graphs[shapes] = self._record([each.to(self._device) for each in inputs])
        graph, places = self._graphs[shapes]
        for place, each in zip(places, inputs, strict=True):
            place.copy_(each, non_blocking=True)
        graph.replay()
        return torch._foreach_mul(self._results, 1)  # A copy of them all, in one kernel.

    def _record(self, places: list[Tensor]) -> tuple[torch.cuda.CUDAGraph, list[Tensor]]:
        graph, aside = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        torch.cuda.synchronize()
        # A resumed run records at other steps, so warming up must not use up dropout's draws.
        with torch.random.fork_rng([self._device]), torch.cuda.stream(aside):
            for _ in range(_WARM_UPS):
                results = self._function(*places)
        torch.cuda.synchronize()
        self._results = self._results or [each.clone() for each in results]
        with torch.cuda.graph(graph, self._memory, capture_error_mode="thread_local"):
            torch._foreach_copy_(self._results, list(self._function(*places)))
        return graph, places
