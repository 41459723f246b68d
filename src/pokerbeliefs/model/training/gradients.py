"""The loss of a batch, and the gradient of several."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.processes import own_share, summed_over_processes

Mapper = Callable[..., Iterable[Any]]


@contextmanager
def batch_mapper(workers: int) -> Iterator[Mapper]:
    """A `map` that shares torch's threads among batches.

    A small model's operations are too short to split well, so whole batches go side by side.
    """
    if workers == 1:
        yield map
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(threads // workers)
    try:
        with ThreadPoolExecutor(workers) as pool:
            yield pool.map
    finally:
        torch.set_num_threads(threads)


def sequence_losses(network: nn.Module, batch: Batch) -> Tensor:
    """Each sequence's weighted sum of log losses, where `network` maps token ids to logits."""
    device = next(network.parameters()).device
    inputs, targets, weights, *positions = (
        torch.as_tensor(part, device=device).contiguous() for part in batch if part is not None
    )
    with mixed_precision(device, training=network.training):
        logits = network(inputs, *positions)
    losses = nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), targets.flatten(), reduction="none"
    )
    return (losses.view_as(weights) * weights).sum(dim=1)


def set_gradients(network: nn.Module, batches: list[Batch], mapper: Mapper) -> float:
    """Give each parameter the gradient of the loss per sequence. Returns the summed loss.

    Dividing by the batches' own weight instead would favour short sequences. Gradients are added
    in the order of the batches, whichever thread finishes first.
    """
    parameters = list(network.parameters())
    sequences = sum(len(batch.inputs) for batch in batches)

    def differentiate(batch: Batch) -> tuple[Tensor, ...]:
        loss = sequence_losses(network, batch.some(own_share())).sum()
        return loss.detach(), *torch.autograd.grad(loss / sequences, parameters)

    results = iter(mapper(differentiate, batches))
    totals = next(results)
    for result in results:
        totals = torch._foreach_add(totals, result)
    totals = summed_over_processes(totals)
    for parameter, gradient in zip(parameters, totals[1:], strict=True):
        parameter.grad = gradient.contiguous()
    return totals[0].item()


def mean_loss(network: nn.Module, batches: Iterable[Batch], mapper: Mapper = map) -> float:
    """The weighted mean log loss, without dropout."""
    was_training, batches = network.training, list(batches)
    network.eval()
    losses = mapper(partial(torch.no_grad()(sequence_losses), network), batches[own_share()])
    nothing = next(network.parameters()).new_zeros(())
    (total,) = summed_over_processes([sum((loss.sum() for loss in losses), nothing)])
    network.train(was_training)
    return total.item() / sum(float(batch.weights.sum()) for batch in batches)
