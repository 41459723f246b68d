"""Swap a learned subspace of the deciding token's stream between two real runs.

The base run should then predict as if it had the source's equity or range, in its own situation.
Unlike steering, the swap is told nothing of either value. Its rivals on the output are.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from scipy.special import log_softmax
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.interpret.interchange import learn_bases, random_bases, swapped
from pokerbeliefs.interpret.output_edits import fit_output_edit, temperature_and_bias
from pokerbeliefs.model.editing import EndEdit, edit_ends, edited_logits
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.stream import CausalModel, read_all
from pokerbeliefs.model.vocabulary import BETTING
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL
from pokerbeliefs.probes.cases import Cases
from pokerbeliefs.probes.settings import SPLITS
from pokerbeliefs.studies.interchange.settings import InterchangeSettings


class Pairs(NamedTuple):
    """Of one split's cases. A source is on the same street as its base, with as many opponents."""

    bases: Array
    sources: Array
    inputs: Sequences
    ideal: Array


class Subspace(NamedTuple):
    layer: int
    basis: Tensor

    @property
    def key(self) -> MetricRow:
        return {"layer": self.layer, "unit": self.basis.shape[1]}


def interchange(
    models: dict[str, CausalModel], cases: Cases, settings: InterchangeSettings
) -> Iterator[MetricRow]:
    """`models` are `trained` and `untrained`. Layers and ranks are chosen on validation cases.

    `kl_closed` is the share of the KL from the ideal prediction that a swap removes.
    """
    fit, validation, test = (draw_pairs(cases, split, settings.seed) for split in SPLITS)
    bootstrap = cases.rows[test.bases].bootstrap()
    trained, untrained = (_Swapper(models[name], cases) for name in ("trained", "untrained"))

    def share_closed(swapper: _Swapper, after: Array) -> Array:
        before = swapper.unedited[test.bases]
        whole, left = (bootstrap.sums(kl_divergence(test.ideal, logs)) for logs in (before, after))
        return 1 - left / whole

    random = trained.random_subspaces(settings)
    learned = trained.learned(random, fit, settings)
    for subspace, after in zip(learned, trained.run(test, learned), strict=True):
        key = subspace.key | {"analysis": "interchange_ranks", "features": "trained"}
        yield key | bootstrap.estimate(share_closed(trained, after), metric="kl_closed")

    closed, keys = {}, {}
    for name, swapper, subspaces in (
        ("trained", trained, learned),
        ("random_subspace", trained, random),
        ("untrained", untrained, untrained.learned(random, fit, settings)),
    ):
        left = kl_divergence(validation.ideal, swapper.run(validation, subspaces))
        best = subspaces[left.mean(axis=1).argmin()]
        closed[name], keys[name] = share_closed(swapper, swapper.run(test, [best])[0]), best.key
    for name, after in _output_rivals(cases, trained.unedited, validation, test):
        closed[name] = share_closed(trained, after)

    for name, draws in closed.items():
        key = MetricRow(analysis="interchange", features=name)
        yield key | keys.get(name, {}) | bootstrap.estimate(draws, metric="kl_closed")
        if name != "trained":
            yield key | bootstrap.estimate(closed["trained"] - draws, metric="kl_closed_gain")


def draw_pairs(cases: Cases, split: str, seed: int) -> Pairs:
    """Each case is the base of one pair and the source of another, unless it has no match."""
    generator = np.random.default_rng(seed_sequence(seed, f"{split} sources"))
    bases = generator.permutation(cases.rows.of(split))
    decisions = cases.rows.decisions[bases]
    alike = pd.Series(bases).groupby([decisions["street"], decisions["opponents"]])
    sources = alike.shift(1).fillna(alike.transform("last")).to_numpy(int)
    bases, sources = bases[bases != sources], sources[bases != sources]
    if not len(bases):
        raise InputError(f"edits.rows.{split}: no two decisions are alike enough to swap")
    return Pairs(bases, sources, cases.rows[bases].inputs(), cases.interchanged(bases, sources))


def _output_rivals(
    cases: Cases, logs: Array, validation: Pairs, test: Pairs
) -> Iterator[tuple[str, Array]]:
    """`output_mix` adds to the bias how the model's prediction differs between source and base."""
    predictions = np.column_stack([np.exp(logs), logs[:, BET_RAISE] - logs[:, CHECK_CALL]])

    def changes(pairs: Pairs) -> dict[str, Array]:
        change, moved = (v[pairs.sources] - v[pairs.bases] for v in (cases.concept, predictions))
        return temperature_and_bias(change) | {"output_mix": np.column_stack([change, moved])}

    for name, columns in changes(validation).items():
        edit = fit_output_edit(logs[validation.bases], columns, validation.ideal)
        yield name, edit(logs[test.bases], changes(test)[name])


class _Swapper:
    """One model, and its stream at every case. Predictions are over the three actions alone."""

    def __init__(self, model: CausalModel, cases: Cases) -> None:
        read = read_all(model, cases.rows.points())
        self._model, self._layers = model, torch.as_tensor(read.layers, device=model.device)
        self.unedited = log_softmax(read.log_probabilities[:, BETTING], axis=1)

    def random_subspaces(self, settings: InterchangeSettings) -> list[Subspace]:
        depth, _, width = self._layers.shape
        ranks = sorted({min(rank, width) for rank in settings.ranks})
        layers, each_rank = zip(*product(range(1, depth), ranks), strict=True)
        bases = random_bases(width, each_rank, settings.seed, self._model.device)
        return list(map(Subspace, layers, bases))

    def learned(
        self, start: list[Subspace], pairs: Pairs, settings: InterchangeSettings
    ) -> list[Subspace]:
        layers, bases = zip(*start, strict=True)
        ideal = torch.as_tensor(pairs.ideal, dtype=torch.float32, device=self._model.device)

        def cross_entropy(bases: list[Tensor], batch: Array) -> Tensor:
            edits = self._edits(pairs, list(map(Subspace, layers, bases)))
            logits = edited_logits(self._model, pairs.inputs, batch, edits)[1:, :, BETTING]
            return -(ideal[batch] * logits.log_softmax(dim=-1)).sum() / len(batch)

        by_length = np.argsort(pairs.inputs.lengths, kind="stable")
        batches = np.array_split(by_length, -(-len(by_length) // settings.batch_size))
        order = np.resize(
            np.random.default_rng(settings.seed).permutation(len(batches)), settings.steps
        )
        learned = learn_bases(
            list(bases), cross_entropy, [batches[i] for i in order], settings.learning_rate
        )
        return list(map(Subspace, layers, learned))

    def run(self, pairs: Pairs, subspaces: list[Subspace]) -> Array:
        """Log probabilities (subspaces, pairs, BETTING_KINDS)."""
        logs = edit_ends(self._model, pairs.inputs, self._edits(pairs, subspaces), BETTING)
        return log_softmax(logs[1:], axis=-1)

    def _edits(self, pairs: Pairs, subspaces: list[Subspace]) -> list[EndEdit]:
        def swap(subspace: Subspace, stream: Tensor, batch: Array) -> Tensor:
            source = self._layers[subspace.layer, pairs.sources[batch]]
            return swapped(stream, source, subspace.basis)

        return [(subspace.layer, partial(swap, subspace)) for subspace in subspaces]
