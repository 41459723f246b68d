"""The loss of a batch, and the gradient of several."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.model.network import LENGTH_STEP, Learner
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.graphs import Replayed
from pokerbeliefs.model.training.processes import own_share, summed_over_processes

Mapper = Callable[..., Iterable[Any]]
Differentiator = Callable[[Batch], Sequence[Tensor]]
"""Gives a batch's summed loss, and then its gradient for each parameter."""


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
    return _losses(network, *_tensors(batch, next(network.parameters()).device))


def differentiator(network: Learner) -> Differentiator:
    """On a GPU a GPT-2 is replayed. The other architectures' stock code waits for the device."""
    parameters, config = list(network.parameters()), network.model.config
    device = parameters[0].device

    def differentiate(*batch: Tensor) -> Sequence[Tensor]:
        loss = _losses(network, *batch).sum()
        return loss.detach(), *torch.autograd.grad(loss, parameters)

    if device.type != "cuda" or config.model_type != "gpt2":
        return lambda batch: differentiate(*_tensors(batch, device))
    replayed = Replayed(differentiate, device)

    def replay(batch: Batch) -> Sequence[Tensor]:
        length = batch.inputs.shape[1]
        length += -length % LENGTH_STEP
        if batch.positions is None:
            length = min(length, config.max_position_embeddings)
        return replayed(*_tensors(batch.padded_to(length), torch.device("cpu")))

    return replay


def set_gradients(
    network: nn.Module, differentiate: Differentiator, batches: list[Batch], mapper: Mapper
) -> Tensor:
    """Give each parameter the gradient of the loss per sequence. Returns the summed loss.

    Dividing by the batches' own weight instead would favour short sequences. Gradients are added
    in the order of the batches, whichever thread finishes first.
    """
    results = iter(mapper(differentiate, [batch.some(own_share()) for batch in batches]))
    totals = next(results)
    for result in results:
        totals = torch._foreach_add(totals, result)
    loss, *sums = summed_over_processes(totals)
    gradients = torch._foreach_div(sums, sum(len(batch.inputs) for batch in batches))
    for parameter, gradient in zip(network.parameters(), gradients, strict=True):
        parameter.grad = gradient.contiguous()
    return loss


def mean_loss(network: nn.Module, batches: Iterable[Batch], mapper: Mapper = map) -> float:
    """The weighted mean log loss, without dropout."""
    was_training, batches = network.training, list(batches)
    network.eval()
    losses = mapper(partial(torch.no_grad()(sequence_losses), network), batches[own_share()])
    nothing = next(network.parameters()).new_zeros(())
    (total,) = summed_over_processes([sum((loss.sum() for loss in losses), nothing)])
    network.train(was_training)
    return total.item() / sum(float(batch.weights.sum()) for batch in batches)


def _tensors(batch: Batch, device: torch.device) -> list[Tensor]:
    return [torch.as_tensor(part, device=device).contiguous() for part in batch if part is not None]


def _losses(
    network: nn.Module, inputs: Tensor, targets: Tensor, weights: Tensor, *positions: Tensor
) -> Tensor:
    with mixed_precision(inputs.device, training=network.training):
        logits = network(inputs, *positions)
    losses = nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), targets.flatten(), reduction="none"
    )
    return (losses.view_as(weights) * weights).sum(dim=1)
