"""The probes of the trained model and all their controls, behind one interface."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.trees import TreeClassifier, TreeRegressor
from pokerbeliefs.hands.public_features import OPPONENTS_COLUMN, PRESENT_COLUMNS, with_logs
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import TOKENS
from pokerbeliefs.poker.events import MAX_SEATS
from pokerbeliefs.probes.fitting import ProbeKind, Problem, fit_probes
from pokerbeliefs.probes.own_features import MODELS, checked_features
from pokerbeliefs.probes.probe_set import Extracted
from pokerbeliefs.probes.probes import Probes
from pokerbeliefs.probes.settings import FitSettings

Columns = Callable[[Extracted], Array]
Layers = Callable[[Extracted], Sequence[Array]]

TREE_CONTROLS: dict[str, Columns] = {
    "public_history": lambda data: data.probe_set.public,
    "next_token": lambda data: np.hstack([data.probe_set.public, data.action_log_probabilities]),
    "present_state_next_token": lambda data: np.hstack(
        [data.probe_set.public[:, :PRESENT_COLUMNS], data.action_log_probabilities]
    ),
}


@dataclass(frozen=True)
class Predictor:
    features: str
    probe: str
    predict: Callable[[Extracted, Array], Array]
    """Labels (layers, rows, ...) for some rows. Features that have no layers give one."""
    layered: bool = False
    weights: Probes | None = None


@dataclass(frozen=True)
class ProbePlan:
    """Which kinds of probe an experiment fits, and which of `TREE_CONTROLS`."""

    kinds: tuple[ProbeKind, ...]
    trees: tuple[str, ...] = ()
    opponents: bool = False
    """Whether a number is also probed for in how many opponents are left."""
    plain: bool = False
    """Whether classes are fitted and chosen for plain accuracy, and not for balanced."""


BELIEF_PLAN = ProbePlan(("linear",), ("public_history", "present_state_next_token"))


def usual_plan(pooled: bool) -> ProbePlan:
    """Trees stand at the decision site alone, where the model sees what they see."""
    trees = () if pooled else ("public_history", "next_token")
    return ProbePlan(("linear", "mlp"), trees, opponents=pooled)


def fit_predictors(
    data: Extracted,
    problem: Problem,
    plan: ProbePlan,
    settings: FitSettings,
    device: torch.device | None = None,
) -> Iterator[Predictor]:
    """Each kind of probe on all of `data.layers` and on each control, then trees and a constant."""
    own = {name: layers for name, layers in data.layers.items() if name not in MODELS}
    checked_features(own, len(data.probe_set))
    sources = {name: _layers(name) for name in data.layers}
    sources |= {"shuffled": _layers("trained"), "tokens": _token_counts}
    if data.probe_set.prior is not None:
        sources |= {"never_updates": _prior, "history_features": _history_features}
    if plan.opponents and data.probe_set.classes is None:
        sources["opponents"] = _opponents
    for name, layers_of in sources.items():
        posed = _shuffled(problem, settings.seed) if name == "shuffled" else problem
        for kind in plan.kinds:
            probes = fit_probes(layers_of(data), posed, kind, settings, device)
            predict = _probe_predictions(probes, layers_of, problem)
            yield Predictor(name, kind, predict, name in (*data.layers, "shuffled"), probes)
    for name in plan.trees:
        yield Predictor(name, "trees", _tree_predictions(TREE_CONTROLS[name], data, problem))
    yield _constant(problem)


def _layers(name: str) -> Layers:
    return lambda data: data.layers[name]


def token_counts(inputs: Sequences) -> Array:
    """(rows, vocabulary) how often each token occurs in what the model read."""
    cells = np.repeat(np.arange(len(inputs)) * len(TOKENS), inputs.lengths) + inputs.tokens
    counts = np.bincount(cells, minlength=len(inputs) * len(TOKENS))
    return counts.reshape(-1, len(TOKENS)).astype(np.float32)


def _token_counts(data: Extracted) -> list[Array]:
    return [token_counts(data.probe_set.inputs)]


def _history_features(data: Extracted) -> list[Array]:
    return [with_logs(data.probe_set.public)]


def _opponents(data: Extracted) -> list[Array]:
    """How many are left, on which equity depends."""
    return [np.eye(MAX_SEATS)[data.probe_set.public[:, OPPONENTS_COLUMN].astype(int)]]


def _prior(data: Extracted) -> list[Array]:
    prior, classes = np.asarray(data.probe_set.prior), data.probe_set.class_count
    return [np.eye(classes)[prior] if classes else prior.reshape(len(prior), -1)]


def _shuffled(problem: Problem, seed: int) -> Problem:
    """Validation labels are shuffled too, or early stopping would pick up the true ones."""
    generator, labels = np.random.default_rng(seed), problem.labels.copy()
    for rows in (problem.fit, problem.validation):
        labels[rows] = labels[generator.permutation(rows)]
    return problem._replace(labels=labels)


def _probe_predictions(
    probes: Probes, layers_of: Layers, problem: Problem
) -> Callable[[Extracted, Array], Array]:
    return lambda data, rows: problem.predictions(probes.outputs(layers_of(data), rows))


def _tree_predictions(
    columns: Columns, data: Extracted, problem: Problem
) -> Callable[[Extracted, Array], Array]:
    table = columns(data)
    fit, validation = ((table[r], problem.labels[r]) for r in (problem.fit, problem.validation))
    trees: TreeRegressor | TreeClassifier
    if problem.classes is None:
        trees = TreeRegressor(fit, validation)
    else:
        trees = TreeClassifier(fit, validation, problem.classes, balanced=True)
    return lambda data, rows: trees.predict(columns(data)[rows])[None]


def _constant(problem: Problem) -> Predictor:
    """The commonest class, or the mean."""
    labels = problem.labels[problem.fit]
    guess = labels.mean(axis=0) if problem.classes is None else np.bincount(labels).argmax()
    shape = labels.shape[1:]
    return Predictor("majority", "constant", lambda _, rows: np.full((1, len(rows), *shape), guess))
