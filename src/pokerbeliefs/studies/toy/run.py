"""Calibrating the instrument: the poker trainer and probes, on a process with a known answer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from transformers import GPT2Config, GPT2LMHeadModel

from pokerbeliefs.core.arrays import offsets_of
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.model.attention import TRAINING_ATTENTION
from pokerbeliefs.model.network import Learner
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.trainer import train
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.extraction import extract
from pokerbeliefs.probes.predictors import ProbePlan
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.probes.settings import FitSettings
from pokerbeliefs.studies.toy.processes import PROCESSES, Process
from pokerbeliefs.studies.toy.settings import ToySettings

_SPLITS = ("fit", "fit", "validation", "test")
_VALIDATION_SEQUENCES = 2048


@dataclass
class _ToyCurriculum:
    process: Process
    settings: ToySettings
    steps: int
    steps_per_epoch: int

    def step(self, step: int) -> list[Batch]:
        return [self._batch(self.settings.batch_size, f"step {step}")]

    def validation(self) -> Iterator[Batch]:
        yield self._batch(_VALIDATION_SEQUENCES, "validation")

    def _batch(self, count: int, purpose: str) -> Batch:
        generator = np.random.default_rng(seed_sequence(self.settings.seed, purpose))
        symbols = self.process.sample(count, self.settings.length + 1, generator)
        return Batch(symbols[:, :-1], symbols[:, 1:], np.ones_like(symbols[:, 1:], np.float32))


def study_toy(
    name: str, settings: ToySettings, fitting: FitSettings, device: torch.device
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and the true and decoded beliefs of one of `PROCESSES`."""
    process = PROCESSES[name]
    torch.manual_seed(settings.seed)
    learner = Learner(GPT2LMHeadModel(_config(process, settings))).to(device)
    untrained = learner.folded()
    curriculum = _ToyCurriculum(process, settings, settings.steps, settings.steps)
    train(learner, curriculum, settings.training, settings.seed)

    data = extract(_probe_set(process, settings), learner.folded(), untrained)
    results = run_experiment({name: data}, fitting, device, ProbePlan(("linear",)))
    return results.metrics, results.points(data)


def _config(process: Process, settings: ToySettings) -> GPT2Config:
    return GPT2Config(
        vocab_size=len(process.transitions),
        n_positions=settings.length,
        n_layer=settings.layers,
        n_embd=settings.width,
        n_head=settings.heads,
        activation_function="relu",
        attn_implementation=TRAINING_ATTENTION,
        tie_word_embeddings=False,
        bos_token_id=None,
        eos_token_id=None,
        **dict.fromkeys(("embd_pdrop", "attn_pdrop", "resid_pdrop"), 0.0),
    )


def _probe_set(process: Process, settings: ToySettings) -> ProbeSet:
    """One prefix of each sequence, at least half its length: short ones are too few to hold out."""
    generator = np.random.default_rng(seed_sequence(settings.seed, "probes"))
    count = settings.probe_sequences
    symbols = process.sample(count, settings.length, generator)
    lengths = generator.integers(settings.length // 2, settings.length, count) + 1
    tokens = symbols[np.arange(settings.length) < lengths[:, None]].astype(np.uint8)
    rows = pd.DataFrame({"split": np.resize(_SPLITS, count), "hand": np.arange(count)})
    labels = process.beliefs(symbols)[np.arange(count), lengths - 1]
    return ProbeSet(rows, labels, Sequences(tokens, offsets_of(lengths)), np.zeros((count, 0)))
