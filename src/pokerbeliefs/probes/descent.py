"""Minimising the losses of a stack of independent problems, one a layer."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

_CHECKS = 12
_LBFGS_STEPS_A_CHECK = 5
_SETTLED = 1e-3
"""L-BFGS stops once the summed loss falls by less than this between checks."""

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


def best_along_lbfgs(
    start: Parameters, fitting: Losses, validation: Losses, most_steps: int
) -> Parameters:
    """For convex losses on all rows, where noisy steps would stop short of the minimum."""
    return best_by_layer(start, _lbfgs(start, fitting, most_steps), validation)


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


def _lbfgs(start: Parameters, losses: Losses, most_steps: int) -> Iterator[Parameters]:
    parameters = [parameter.clone().requires_grad_() for parameter in start]
    optimizer = torch.optim.LBFGS(
        parameters, max_iter=_LBFGS_STEPS_A_CHECK, history_size=20, line_search_fn="strong_wolfe"
    )

    def total() -> Tensor:
        optimizer.zero_grad()
        (loss := losses(parameters).sum()).backward()
        return loss.detach()

    before = math.inf
    for _ in range(0, most_steps, _LBFGS_STEPS_A_CHECK):
        now = float(optimizer.step(total))
        yield [parameter.detach() for parameter in parameters]
        if before - now < _SETTLED:
            return
        before = now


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
