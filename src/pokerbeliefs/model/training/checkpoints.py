"""The state from which an interrupted training run carries on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import torch

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.model.network import Learner
from pokerbeliefs.model.stream import CausalModel

_RESUME = "resume.pt"


@dataclass
class Progress:
    """All that the training loop remembers, besides the weights and the optimizers."""

    step: int = 0
    history: list[dict[str, float]] = field(default_factory=list)
    best_loss: float = float("inf")
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)
    validations_since_best: int = 0
    loss_sum: float = 0.0
    weight_sum: float = 0.0
    seconds: float = 0.0


class Checkpoints(NamedTuple):
    folder: Path
    keep_model: Callable[[CausalModel, int], None] = lambda _model, _step: None
    """Called with the model at every `checkpoint_every` steps, and at the last."""


def save_state(
    folder: Path, learner: Learner, optimizers: list[torch.optim.Optimizer], progress: Progress
) -> None:
    """Replace the state to resume from. A kill leaves the old one."""
    state: dict[str, Any] = {
        "weights": learner.state_dict(),
        "optimizers": [optimizer.state_dict() for optimizer in optimizers],
        "progress": vars(progress),
    }
    with replacing(folder / _RESUME) as draft, draft.open("wb") as file:
        torch.save(state, file)


def restore_state(
    folder: Path, learner: Learner, optimizers: list[torch.optim.Optimizer]
) -> Progress:
    """Load the last state in place, or start afresh if there is none."""
    if not (file := folder / _RESUME).exists():
        return Progress()
    if not _is_whole(file):
        raise InputError(f"{file} is damaged. Restore it, or delete it to train from the start")
    state = torch.load(file, map_location="cpu", weights_only=True)
    learner.load_state_dict(state["weights"])
    for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
        optimizer.load_state_dict(saved)
    return Progress(**state["progress"])


def _is_whole(file: Path) -> bool:
    """torch writes checksums, but does not read them."""
    try:
        with ZipFile(file) as archive:
            return archive.testzip() is None
    except BadZipFile:
        return False
