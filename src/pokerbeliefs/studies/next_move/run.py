"""The three tests, on one model and its untrained twin."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.hands.public_features import present_state
from pokerbeliefs.model.branches import log_probabilities_after
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import CausalModel, activations, read_all
from pokerbeliefs.model.vocabulary import BETTING, FIRST_ACTION, FIRST_CARD, FIRST_SIZE
from pokerbeliefs.poker.events import BET_RAISE
from pokerbeliefs.probes.predictors import token_counts
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.targets import TARGETS
from pokerbeliefs.studies.next_move.conditional import probe_conditionally
from pokerbeliefs.studies.next_move.futures import pair_futures, tell_apart
from pokerbeliefs.studies.next_move.settings import NextMoveSettings

Models = dict[str, CausalModel]
"""`trained` and `untrained`."""


class _Read(NamedTuple):
    streams: dict[str, Array]
    next_move: Array
    """(rows, columns) the trained model's odds of each action, and of each size if it raises."""


def conditional_probes(
    models: Models, target: str, rows: Rows, settings: NextMoveSettings
) -> Iterator[MetricRow]:
    """A posterior follows from the history, so its baseline has the present state alone."""
    wanted = TARGETS[target]
    eligible = np.flatnonzero(wanted.eligible(rows))
    # Whole hands are taken, since a hand's rows share their passes through the model.
    rows = rows[
        np.concatenate([np.intersect1d(eligible, rows.of(s))[:n] for s, n in settings.rows])
    ]
    public = present_state(rows.decisions) if wanted.is_of_posterior else rows.public_history()
    streams, next_move = _read(models, rows.points())
    baseline, labels = np.hstack([np.arcsinh(public), next_move]), wanted.labels(rows, settings)
    metrics = probe_conditionally(
        rows, labels, baseline, streams, settings.fitting, models["trained"].device
    )
    yield from keyed(metrics, analysis="conditional", target=target)


def matched_futures(
    models: Models, betting: Rows, settings: NextMoveSettings
) -> Iterator[MetricRow]:
    pairs = pair_futures(betting, dict(settings.pairs), settings.seed)
    draws, made = (
        _read(models, ReadPoints.at_ends(side)) for side in (pairs.draws, pairs.made_hands)
    )
    differences = {name: draws.streams[name] - made.streams[name] for name in models}
    differences["tokens"] = (token_counts(pairs.draws) - token_counts(pairs.made_hands))[None]
    differences["model_output"] = (draws.next_move - made.next_move)[None]
    metrics = tell_apart(pairs.rows, differences, settings.fitting, models["trained"].device)
    yield from keyed(metrics, analysis="matched_futures", target="draw_or_made_hand")


def _read(models: Models, points: ReadPoints) -> _Read:
    trained = read_all(models["trained"], points)
    after_raise = log_probabilities_after(models["trained"], points, FIRST_ACTION + BET_RAISE)
    parts = trained.log_probabilities[:, BETTING], after_raise[:, FIRST_SIZE:FIRST_CARD]
    logs = np.hstack([log_softmax(part, axis=1) for part in parts])
    streams = {"trained": trained.layers, "untrained": activations(models["untrained"], points)}
    return _Read(streams, np.hstack([logs, np.exp(logs)]))
