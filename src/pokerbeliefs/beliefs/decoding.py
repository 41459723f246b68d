"""Can the observer's beliefs be read from the residual stream by a linear probe?"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.beliefs.geometry import explain_components
from pokerbeliefs.beliefs.one_hand import choose_story, range_story
from pokerbeliefs.beliefs.settings import BeliefTarget
from pokerbeliefs.beliefs.summaries import Summaries
from pokerbeliefs.beliefs.watched import Watched
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.public_features import PRESENT_COLUMNS
from pokerbeliefs.probes.experiment import NATURAL, ProbeResults, run_experiment
from pokerbeliefs.probes.predictors import Lineup, public_state
from pokerbeliefs.probes.probe_set import Extracted, ProbeSet, StoredStream
from pokerbeliefs.probes.settings import FitSettings


def centred_log(chances: Array) -> Array:
    logs = np.log(chances)
    return logs - logs.mean(axis=1, keepdims=True)


_LABELS: dict[BeliefTarget, Callable[[Summaries], Array]] = {
    "range_strength": lambda beliefs: beliefs.strength,
    "range_log_odds": lambda beliefs: centred_log(beliefs.classes),
    "range_classes": lambda beliefs: beliefs.classes,
    "range_169": lambda beliefs: beliefs.grid,
    "style": lambda beliefs: beliefs.traits,
    "equity_vs_ranges": lambda beliefs: beliefs.equity_vs_ranges,
}


def _next_token_and_state(data: Extracted) -> Array:
    return np.hstack([data.probe_set.public[:, :PRESENT_COLUMNS], data.action_log_probabilities])


_LINEUP = Lineup(("linear",), {"action_counts": public_state, "next_token": _next_token_and_state})


def belief_rows(watched: Watched, target: BeliefTarget) -> Array:
    """Opponents who have acted, and so have a range of their own; or the viewer's own turns."""
    if target == "equity_vs_ranges":
        return np.flatnonzero(~watched.by_opponent)
    return np.flatnonzero(watched.by_opponent & watched.has_acted)


def decode_beliefs(
    watched: Watched,
    stream: StoredStream,
    target: BeliefTarget,
    settings: FitSettings,
    device: torch.device | None = None,
) -> tuple[ProbeResults, pd.DataFrame]:
    """Probe one target at the seat token of the player to act. Also gives its figure's table."""
    rows = belief_rows(watched, target)
    labels = _LABELS[target](watched.summaries[rows]).astype(float)
    table = watched.rows().iloc[rows].reset_index(drop=True)
    probe_set = ProbeSet(table, labels, watched.inputs(rows), watched.action_counts(rows))
    data = Extracted(probe_set, *stream.at(rows))
    results = run_experiment({"simulated": data}, settings, device, _LINEUP)
    if not results.fitted:
        return results, pd.DataFrame()
    if target == "range_169":
        story = choose_story(watched, rows)
        return results, range_story(watched, rows[story], results.decode(data, story))
    if target == "range_classes":
        _, layer = results.fitted[NATURAL, "trained", "linear"]
        results.metrics += explain_components(data, layer)
    return results, results.points(data)
