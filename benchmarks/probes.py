"""Probes on all layers of the reference model, beside scikit-learn's one layer at a time."""

import warnings

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import require, timed, times
from benchmarks.workloads import SETTINGS, probe_set
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.stream import activations
from pokerbeliefs.probes.fitting import Problem, fit_probes

FITTING = SETTINGS.probes.fitting
MLP = {"hidden_layer_sizes": [FITTING.hidden_width], "early_stopping": True, "random_state": 0}
PEERS = {
    ("hand_rank_4", "linear"): lambda: LogisticRegression(max_iter=1000, class_weight="balanced"),
    ("hand_rank_4", "mlp"): lambda: MLPClassifier(**MLP),
    ("equity_postflop", "linear"): Ridge,
    ("equity_postflop", "mlp"): lambda: MLPRegressor(**MLP),
}
SCORE_SLACK = 0.01


def contest(target, kind, rows, layers):
    """Our seconds, theirs, and a note of both best scores."""
    fit, validation, test = (
        np.flatnonzero(rows.rows["split"] == split) for split in ("fit", "validation", "test")
    )
    problem = Problem(rows.labels, rows.class_count, fit, validation)

    def with_scikit_learn():
        with warnings.catch_warnings(action="ignore"):
            pipelines = (make_pipeline(StandardScaler(), PEERS[target, kind]()) for _ in layers)
            return [p.fit(x[fit], rows.labels[fit]) for p, x in zip(pipelines, layers, strict=True)]

    ours = timed(lambda: fit_probes(layers, problem, kind, FITTING), repeats=2)
    theirs = timed(with_scikit_learn, repeats=2 if kind == "linear" else 1)
    score = r2_score if rows.classes is None else balanced_accuracy_score
    our_best, their_best = (
        max(score(rows.labels[test], predicted) for predicted in by_layer)
        for by_layer in (
            problem.predictions(ours.answer.outputs(layers, test)),
            [probe.predict(x[test]) for probe, x in zip(theirs.answer, layers, strict=True)],
        )
    )
    note = f"scores {our_best:.3f} and {their_best:.3f}"
    require(our_best > their_best - SCORE_SLACK, f"{target}, {kind}: {note}")
    return ours.seconds, theirs.seconds, note


def run(_scratch):
    torch.set_num_threads(1)
    model, totals = load_model(REFERENCE_MODEL), np.zeros(2)
    for target, hands in {"hand_rank_4": 20_000, "equity_postflop": 4000}.items():
        rows = probe_set("decision", target, hands)
        layers = list(activations(model, ReadPoints.at_ends(rows.inputs)))
        for kind in ("linear", "mlp"):
            ours, theirs, note = contest(target, kind, rows, layers)
            totals += ours, theirs
            yield times(f"Probe {target}, {kind} ({note})", ours, "scikit-learn", theirs)
    yield times("Those four probes together", totals[0], "scikit-learn", totals[1])
