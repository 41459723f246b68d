"""The training loop. It sees batches of token ids and knows no poker."""

import logging
import math
import time
from contextlib import closing
from datetime import timedelta
from typing import cast

import pandas as pd
import torch

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.core.threads import map_ahead
from pokerbeliefs.model.anatomy import blocks
from pokerbeliefs.model.network import Learner
from pokerbeliefs.model.settings import TrainerSettings
from pokerbeliefs.model.training.batches import Curriculum
from pokerbeliefs.model.training.checkpoints import Checkpoints, Progress, restore_state, save_state
from pokerbeliefs.model.training.gradients import (
    batch_mapper,
    differentiator,
    mean_loss,
    set_gradients,
)
from pokerbeliefs.model.training.muon import Muon
from pokerbeliefs.model.training.processes import rank

logger = logging.getLogger(__name__)

_GPU_LOADERS = 3
"""Threads that make batches for a GPU. More would only wait for each other in Python."""
_SECONDS_BETWEEN_REPORTS = 30
_MOST_SECONDS_UNSAVED = 600
"""So that a job which meets its time limit between two checkpoints still gets somewhere."""


def train(
    learner: Learner,
    curriculum: Curriculum,
    settings: TrainerSettings,
    seed: int,
    checkpoints: Checkpoints | None = None,
) -> pd.DataFrame:
    """Train `learner` on its device, and leave it at its best validation loss.

    Returns a row for each validation. A run resumes from whatever is in `checkpoints`, so give
    each choice of settings, code and data a folder of its own.
    """
    optimizers = _optimizers(learner, settings)
    progress = restore_state(checkpoints.folder, learner, optimizers) if checkpoints else Progress()
    if progress.step:
        logger.info("Resuming from step %d", progress.step)
    validate_every = settings.validate_every or curriculum.steps_per_epoch
    clock, saved_at = _Clock(progress, curriculum.steps), progress.seconds
    learner.train()

    # Batches differ in length, so the compiled graph must not fix it.
    network = cast(Learner, torch.compile(learner, dynamic=True)) if settings.compile else learner
    workers = 1 if settings.compile else _workers(learner, curriculum)
    differentiate = differentiator(network)
    loaders = 1 if learner.parts.device.type == "cpu" else _GPU_LOADERS
    loader = map_ahead(curriculum.step, range(progress.step, curriculum.steps), loaders)
    with batch_mapper(workers) as mapper, closing(loader):
        while not _is_done(progress, curriculum, settings):
            # Dropout is seeded by the step, so that resuming needs no generator's state.
            dropout = seed_sequence(seed, f"dropout {progress.step} {rank()}")
            torch.manual_seed(dropout.generate_state(1)[0])
            batches = next(loader)
            summed_loss = set_gradients(learner, differentiate, batches, mapper)
            rate = learning_rate(settings, progress.step, curriculum.steps)
            _update(learner, optimizers, rate, settings.clip_norm)
            progress.weight_sum += sum(float(batch.weights.sum()) for batch in batches)
            # Reading the loss waits for the GPU, so the update is sent first.
            progress.loss_sum += _finite(summed_loss.item(), progress)
            progress.step += 1
            clock.tick()

            if progress.step % validate_every == 0 or progress.step == curriculum.steps:
                loss = _finite(mean_loss(learner, curriculum.validation(), mapper), progress)
                _note_validation(progress, learner, loss, rate, curriculum.steps_per_epoch)
            is_due = progress.step % settings.checkpoint_every == 0
            is_due = is_due or _is_done(progress, curriculum, settings)
            if checkpoints and rank() == 0:
                if is_due:
                    checkpoints.keep_model(learner.folded(), progress.step)
                if is_due or progress.seconds - saved_at >= _MOST_SECONDS_UNSAVED:
                    save_state(checkpoints.folder, learner, optimizers, progress)
                    saved_at = progress.seconds

    if progress.step < curriculum.steps:
        logger.info("Stopped early: no better loss in %d validations", settings.patience)
    learner.load_state_dict(progress.best_weights)
    return pd.DataFrame(progress.history)


def learning_rate(settings: TrainerSettings, step: int, steps: int) -> float:
    """A linear rise, a plateau, and a linear fall to zero."""
    rising = (step + 1) / max(settings.warmup_share * steps, 1)
    falling = (steps - step) / max(settings.decay_share * steps, 1)
    return settings.learning_rate * min(rising, 1.0, falling)


def _optimizers(learner: Learner, settings: TrainerSettings) -> list[torch.optim.Optimizer]:
    """Muon, if chosen, takes the blocks' matrices. Only matrices have weight decay."""
    matrices = [p for p in blocks(learner.model).parameters() if p.ndim == 2]
    for_muon = matrices if settings.optimizer == "muon" else []
    rest = [p for p in learner.parameters() if all(p is not matrix for matrix in for_muon)]
    groups = [
        {"params": [p for p in rest if p.ndim == 2], "weight_decay": settings.weight_decay},
        {"params": [p for p in rest if p.ndim < 2], "weight_decay": 0.0},
    ]
    rate = settings.learning_rate
    adamw = torch.optim.AdamW(groups, rate, settings.betas, settings.epsilon, fused=True)
    return [adamw, Muon(for_muon, rate, settings.weight_decay)] if for_muon else [adamw]


def _workers(learner: Learner, curriculum: Curriculum) -> int:
    # Threads would draw dropout masks from the one generator in no fixed order.
    if learner.parts.device.type != "cpu" or learner.has_dropout:
        return 1
    return min(torch.get_num_threads(), len(curriculum.step(0)))


def _update(
    learner: Learner, optimizers: list[torch.optim.Optimizer], rate: float, clip_norm: float | None
) -> None:
    if clip_norm is not None:
        torch.nn.utils.clip_grad_norm_(learner.parameters(), clip_norm, foreach=True)
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = rate
        optimizer.step()


def _finite(loss: float, progress: Progress) -> float:
    if not math.isfinite(loss):
        raise InputError(f"the loss is {loss} at step {progress.step}: lower the learning rate")
    return loss


def _is_done(progress: Progress, curriculum: Curriculum, settings: TrainerSettings) -> bool:
    return progress.step == curriculum.steps or progress.validations_since_best == settings.patience


def _note_validation(
    progress: Progress, learner: Learner, loss: float, rate: float, steps_per_epoch: int
) -> None:
    progress.history.append(
        {
            "step": progress.step,
            "epoch": progress.step / steps_per_epoch,
            "seconds": progress.seconds,
            "learning_rate": rate,
            "training_loss": progress.loss_sum / progress.weight_sum,
            "validation_loss": loss,
        }
    )
    progress.loss_sum = progress.weight_sum = 0.0
    progress.validations_since_best += 1
    if loss < progress.best_loss:
        progress.best_loss, progress.validations_since_best = loss, 0
        weights = learner.state_dict().items()
        progress.best_weights = {name: tensor.to("cpu", copy=True) for name, tensor in weights}


class _Clock:
    """Keeps the run's time, and now and then logs how much is left."""

    def __init__(self, progress: Progress, steps: int) -> None:
        self.progress, self.steps = progress, steps
        self.start = time.monotonic() - progress.seconds
        self.next_report = progress.seconds + _SECONDS_BETWEEN_REPORTS / 3

    def tick(self) -> None:
        progress = self.progress
        progress.seconds = time.monotonic() - self.start
        if progress.seconds >= self.next_report:
            self.next_report = progress.seconds + _SECONDS_BETWEEN_REPORTS
            left = timedelta(seconds=round(progress.seconds * (self.steps / progress.step - 1)))
            loss = progress.loss_sum / progress.weight_sum
            logger.info("Step %d of %d, loss %.4f, %s left", progress.step, self.steps, loss, left)
