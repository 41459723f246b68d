"""What the trainer is fed. It holds token ids, targets and weights, and no poker."""

from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Protocol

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


class Curriculum(Protocol):
    """Batches as a function of the step alone, so that a resumed run sees the same ones."""

    steps: int
    steps_per_epoch: int

    def step(self, step: int) -> list[Batch]:
        """The batches whose gradients add up to one update."""

    def validation(self) -> Iterable[Batch]:
        """The same held-out batches at every call."""


def prefetched(curriculum: Curriculum, first: int) -> Generator[list[Batch], None, None]:
    """The steps from `first` on, each made in a thread while the one before it trains."""
    with ThreadPoolExecutor(1) as loader:
        coming = loader.submit(curriculum.step, first)
        for step in range(first + 1, curriculum.steps):
            ready, coming = coming, loader.submit(curriculum.step, step)
            yield ready.result()
        yield coming.result()
