"""What the trainer is fed. It holds token ids, targets and weights, and no poker."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from pokerbeliefs.core.arrays import Array


class Batch(NamedTuple):
    inputs: Array
    """(sequences, length) int64, padded at the end."""
    targets: Array
    """(sequences, length) the token to predict at each place."""
    weights: Array
    """(sequences, length) float32, each place's weight in the loss."""
    positions: Array | None = None
    """(sequences, length) each input's position, if rows have branches: see `mask_of_branches`."""

    def some(self, sequences: slice) -> "Batch":
        return Batch(*(part[sequences] for part in self if part is not None))

    def padded_to(self, length: int) -> "Batch":
        after = (0, 0), (0, length - self.inputs.shape[1])
        return Batch(*(np.pad(part, after) for part in self if part is not None))


class Curriculum(Protocol):
    """Batches as a function of the step alone, so that a resumed run sees the same ones."""

    steps: int
    steps_per_epoch: int

    def step(self, step: int) -> list[Batch]:
        """The batches whose gradients add up to one update. Several threads may call this."""

    def validation(self) -> Iterable[Batch]:
        """The same held-out batches at every call."""
