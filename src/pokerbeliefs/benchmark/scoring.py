"""Probing a model, or features from elsewhere, with the workflow's controls and intervals."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.benchmark.dataset import Dataset, open_dataset
from pokerbeliefs.benchmark.rows import fresh_hands, in_splits, settings_and_context
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.devices import choose_devices
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed, metrics_table
from pokerbeliefs.model.folders import find_model
from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.stream import chosen_layers, layer_taps, read_all
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.fitting import ProbeKind
from pokerbeliefs.probes.own_features import Features, checked_features
from pokerbeliefs.probes.predictors import BELIEF_PLAN, usual_plan
from pokerbeliefs.probes.probe_set import Extracted, StoredStream, open_stream
from pokerbeliefs.probes.rows import LEAST_ROWS, Rows, decision_rows
from pokerbeliefs.probes.sampling import labelled
from pokerbeliefs.probes.settings import (
    SPLITS,
    FitSettings,
    LabelSettings,
    check_target,
    split_target,
)
from pokerbeliefs.probes.targets import Target, find_target

logger = logging.getLogger(__name__)

_ROWS_A_FEATURE = 5

TargetName = str | Target
"""A built-in target's name, `FILE.py:NAME`, or a target itself."""


def probe(
    target: TargetName,
    model: Path | str = "reference",
    hands: int = 1500,
    seed: int = 0,
    layers: Iterable[int] | None = None,
    mlp: bool = False,
    config: Path | str | None = None,
) -> pd.DataFrame:
    """Metrics of one probe at the decision site, and of its controls, on fresh hands."""
    name, target = _resolved(target)
    settings, context = settings_and_context(folder := find_model(model), config)
    trained = load_model(folder, device := choose_devices(settings.device, [])[0])
    layers = chosen_layers(trained, layers)
    splits = in_splits(fresh_hands(settings, hands, seed))
    rows = decision_rows(splits, context, settings.game.agents)
    if target.turn == "opponent" or target.is_of_posterior:
        rows = rows.from_random_seats(seed)  # The observer then watches each hand once.
    rows = _with_enough(rows[target.eligible(rows)], name)
    models = {"trained": trained, "untrained": untrained_twin(trained).to(device)}
    points = rows.points()
    read = {
        name: read_all(each, points, [layer_taps(each)[layer] for layer in layers])
        for name, each in models.items()
    }
    streams = {name: list(each.layers) for name, each in read.items()}
    stream = StoredStream(streams, read["trained"].log_probabilities)
    labelling = LabelSettings(seed=seed, rollouts=settings.probes.sets.rollouts)
    scores = _score_rows(rows, stream, target, labelling, settings.probes.fitting, mlp, device)
    return _table(keyed(scores, target=name), layers, str(model))


def score_features(
    dataset: Dataset | Path | str,
    features: Mapping[str, Features],
    target: TargetName,
    mlp: bool = False,
    config: Path | str | None = None,
) -> pd.DataFrame:
    """Metrics of probes on each of `features`, beside the dataset's model and the controls."""
    settings = load_settings(config)
    if not isinstance(dataset, Dataset):
        dataset = open_dataset(dataset, settings.game.agents)
    if not (stored := dataset.activations):
        raise InputError(f"{dataset.folder} has no activations to compare with: give it a --model")
    streams = {name: list(layers.values()) for name, layers in stored.items()}
    streams |= checked_features(features, len(dataset.rows))
    stream = StoredStream(streams, open_stream(dataset.folder).next_token)
    device = choose_devices(settings.device, [])[0]
    scores = score_stream(dataset, stream, target, settings.probes.fitting, mlp, device)
    return _table(scores, list(stored["trained"]), str(dataset.about.model))


def score_stream(
    dataset: Dataset,
    stream: StoredStream,
    target: TargetName,
    fitting: FitSettings,
    mlp: bool,
    device: torch.device | None,
) -> list[MetricRow]:
    """`stream` is at all the dataset's rows."""
    name, target = _resolved(target)
    chosen = np.flatnonzero(target.eligible(dataset.rows))
    rows, labelling = _with_enough(dataset.rows[chosen], name), dataset.about.labelling
    scores = _score_rows(rows, stream.at(chosen), target, labelling, fitting, mlp, device)
    return keyed(scores, target=name)


def _score_rows(
    rows: Rows,
    stream: StoredStream,
    target: Target,
    labelling: LabelSettings,
    fitting: FitSettings,
    mlp: bool,
    device: torch.device | None,
) -> list[MetricRow]:
    """`rows` all have a label, and `stream` is at those."""
    fitted, width = len(rows.of("fit")), max(own[0].shape[1] for own in stream.layers.values())
    if fitted < _ROWS_A_FEATURE * width:
        logger.warning(
            f"Only {fitted:,} rows fit a probe of {width:,} features, so its score understates what"
            " can be read. More hands would raise it."
        )
    kinds: tuple[ProbeKind, ...] = ("linear", "mlp") if mlp else ("linear",)
    data = Extracted(labelled(rows, target, labelling), *stream)
    plan = replace(BELIEF_PLAN if target.is_of_posterior else usual_plan(False), kinds=kinds)
    results = run_experiment({"simulated": data}, fitting, device, plan)
    return keyed(results.metrics, site="decision")


def _resolved(target: TargetName) -> tuple[str, Target]:
    if isinstance(target, Target):
        return "own", target
    try:
        return split_target(check_target(target))[1], find_target(target)
    except ValueError as error:
        raise InputError(f"the target {target}: {error}") from None


def _with_enough(rows: Rows, name: str) -> Rows:
    if min(len(rows.of(split)) for split in SPLITS) < LEAST_ROWS:
        raise InputError(f"only {len(rows)} rows have a label for {name}: use more hands")
    return rows


def _table(scores: list[MetricRow], layers: Sequence[int], model: str) -> pd.DataFrame:
    """The experiment counts only the layers that it was given. Here they get their own numbers."""
    table = metrics_table(scores, model=model)
    is_of_model = table["features"].isin(["trained", "untrained", "shuffled"])
    is_of_model |= table["analysis"] == "probe_gains"
    table.loc[is_of_model, "layer"] = table["layer"].map(dict(enumerate(layers))).astype("Int64")
    return table
