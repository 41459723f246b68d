"""Gradient descent on a stack of independent problems, one for each layer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

_CHECKS = 12

Parameters = list[Tensor]
"""Each has `layers` first."""
BatchLosses = Callable[[Parameters, Tensor], Tensor]
"""The losses (layers,) on some of the rows for fitting."""
Losses = Callable[[Parameters], Tensor]


class Schedule(NamedTuple):
    steps: int
    batch_size: int
    learning_rate: float
    seed: int
    weight_decays: Sequence[float] = (0.0,)


def best_along_descent(
    start: Parameters, fitting: BatchLosses, validation: Losses, rows: int, schedule: Schedule
) -> Parameters:
    """Descend once with each weight decay. Each layer keeps what did best on validation."""
    runs = (_descend(start, fitting, rows, schedule, decay) for decay in schedule.weight_decays)
    return best_by_layer(start, chain.from_iterable(runs), validation)


def best_by_layer(first: Parameters, others: Iterable[Parameters], losses: Losses) -> Parameters:
    """Each layer's parameters from whichever candidate has its least loss."""
    losses = torch.no_grad()(losses)
    best, least = [parameter.clone() for parameter in first], losses(first)
    for candidate in others:
        improved = (found := losses(candidate)) < least
        least = torch.where(improved, found, least)
        for kept, parameter in zip(best, candidate, strict=True):
            kept[improved] = parameter[improved]
    return best


def _descend(
    start: Parameters, losses: BatchLosses, rows: int, schedule: Schedule, weight_decay: float
) -> Iterator[Parameters]:
    """The parameters at intervals along one run of AdamW, whose rate falls to zero."""
    parameters, steps = [parameter.clone().requires_grad_() for parameter in start], schedule.steps
    optimizer = torch.optim.AdamW(parameters, weight_decay=weight_decay, fused=True)
    generator = torch.Generator().manual_seed(schedule.seed)
    order = torch.randint(rows, (steps, schedule.batch_size), generator=generator)
    for step, picks in enumerate(order.to(start[0].device)):
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * (1 - step / steps)
        gradients = torch.autograd.grad(losses(parameters, picks).sum(), parameters)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient.contiguous()
        optimizer.step()
        if (steps - 1 - step) % max(steps // _CHECKS, 1) == 0:
            yield [parameter.detach() for parameter in parameters]
