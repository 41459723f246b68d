"""Which hands each training step sees, in a fixed amount of memory."""

import logging
from collections.abc import Iterator
from functools import lru_cache
from threading import Lock

import numpy as np

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.model.encoding import fits_context
from pokerbeliefs.model.sequences import Chunk, Sequences
from pokerbeliefs.model.settings import ExampleSettings
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.examples import make_batch

logger = logging.getLogger(__name__)


class HandCurriculum:
    """Shuffled epochs over the training hands, and a held-out share for validation.

    Chunks are dealt in turn to pools of about `shuffle_hands`, so each pool samples the whole set.
    One pool at a time is in memory.
    """

    def __init__(
        self, chunks: list[Chunk], settings: ExampleSettings, context: int, seed: int
    ) -> None:
        self.settings, self.seed, self._context = settings, seed, context
        self._chunks: list[tuple[Chunk, int]] = []
        self._per_step = settings.batch_size * settings.accumulation
        total, held_out, for_training, kept = 0, 0, [], []
        for chunk in chunks:
            self._chunks.append((chunk, total))
            hands = chunk()
            training, validation = self._sides(hands, total)
            room = settings.validation_hands and max(settings.validation_hands - held_out, 0)
            kept.append(hands[np.flatnonzero(validation)[:room]])
            for_training.append(np.count_nonzero(training))
            total, held_out = total + len(hands), held_out + int(validation.sum())
        self.training_hands = int(sum(for_training))
        counts = self.training_hands, held_out, total - self.training_hands - held_out
        logger.info("%d hands to train on, %d held out, %d too long for the model", *counts)

        pools = min(-(-total // settings.shuffle_hands), len(chunks))
        self._pool_steps = [sum(for_training[p::pools]) // self._per_step for p in range(pools)]
        self.steps_per_epoch = int(sum(self._pool_steps))
        self.steps = settings.steps(self.steps_per_epoch)
        if self.steps < self.steps_per_epoch:
            self.training_hands = self.steps * self._per_step
        if not self.steps or not held_out:
            raise InputError(f"hands.model: {total} hands do not fill a step and a validation")
        self._validation = Sequences.concatenate(kept)
        self._pool = lru_cache(maxsize=1)(self._load)
        self._plan = lru_cache(maxsize=1)(self._shuffle)
        self._loading = Lock()

    def step(self, step: int) -> list[Batch]:
        epoch, place = divmod(step, self.steps_per_epoch)
        starts = offsets_of(np.array(self._pool_steps))
        pool = int(np.searchsorted(starts, place, side="right")) - 1
        first, last = self.settings.seat_view_share
        seat_share = first + (last - first) * step / self.steps
        generator = self._generator(f"step {step}")
        with self._loading:
            hands, plan = self._pool(pool), self._plan(epoch, pool)[place - starts[pool]]
        return [make_batch(hands[some], self.settings, seat_share, generator) for some in plan]

    def validation(self) -> Iterator[Batch]:
        generator = self._generator("validation")
        order = np.argsort(-self._validation.lengths, kind="stable")
        for start in range(0, len(order), self.settings.batch_size):
            batch = self._validation[order[start : start + self.settings.batch_size]]
            yield make_batch(batch, self.settings, self.settings.seat_view_share[1], generator)

    def _generator(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(seed_sequence(self.seed, purpose))

    def _sides(self, hands: Sequences, first: int) -> tuple[Array, Array]:
        """Masks of the hands to train on and to validate on, for hands from number `first`."""
        # Evenly spaced, so that a hand keeps its side when more hands are added.
        numbers = np.arange(first, first + len(hands) + 1)
        held_out = np.diff(np.floor(numbers * self.settings.validation_share)) > 0
        fits = fits_context(hands, self._context)
        return fits & ~held_out, fits & held_out

    def _load(self, pool: int) -> Sequences:
        read = ((chunk(), first) for chunk, first in self._chunks[pool :: len(self._pool_steps)])
        return Sequences.concatenate([hands[self._sides(hands, first)[0]] for hands, first in read])

    def _shuffle(self, epoch: int, pool: int) -> Array:
        """Numbers (steps, accumulation, batch size) of hands in a pool.

        A batch holds hands of like length, which saves padding. Short hands are mostly folds, so
        each step takes a batch from every band of lengths, to keep its gradient representative.
        """
        generator = self._generator(f"epoch {epoch * len(self._pool_steps) + pool}")
        lengths = self._pool(pool).lengths
        hands = generator.permutation(len(lengths))[: self._pool_steps[pool] * self._per_step]
        window = self.settings.length_window * self._per_step
        steps = []
        for some in np.split(hands, range(window, len(hands), window)):
            bands = some[np.argsort(-lengths[some], kind="stable")].reshape(
                self.settings.accumulation, -1, self.settings.batch_size
            )
            steps.append(np.stack([generator.permutation(band) for band in bands], axis=1))
        return np.concatenate(steps)
