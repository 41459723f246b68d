"""Sparse autoencoders at the decision site: how good they are, and what their latents mean."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.interpret.autoencoder import Autoencoder, fit_autoencoder
from pokerbeliefs.interpret.components import principal_and_independent, signed_units
from pokerbeliefs.interpret.detectors import best_detectors, f1_draws
from pokerbeliefs.model.editing import EndEdit, edit_ends
from pokerbeliefs.model.stream import (
    CausalModel,
    Tap,
    activations,
    layer_taps,
    neuron_tap,
)
from pokerbeliefs.model.vocabulary import BETTING, to_text
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.studies.autoencoder.concepts import card_concepts, public_concepts
from pokerbeliefs.studies.autoencoder.dictionaries import read_dictionary
from pokerbeliefs.studies.autoencoder.settings import AutoencoderSettings

_SPLICED_ROWS = 4000


class LayerStudy(NamedTuple):
    layer: int
    autoencoder: Autoencoder
    metrics: list[MetricRow]
    top_hands: pd.DataFrame
    """For each latent, the test decisions that excite it most, and the concepts it best detects."""


def study_autoencoders(
    model: CausalModel,
    untrained: CausalModel,
    betting: Rows,
    settings: AutoencoderSettings,
) -> Iterator[LayerStudy]:
    """One for each chosen layer. Its rivals are PCA, ICA, neurons and the untrained model's."""
    last = model.config.num_hidden_layers
    layers = sorted(set(settings.layers or [max(3 * last // 4, 1)]))
    if layers[-1] > last:
        raise InputError(f"autoencoder.layers: the model has no layer {layers[-1]}")
    width = model.config.hidden_size
    own = {name: read_dictionary(path, width) for name, path in settings.dictionaries.items()}
    is_fit = betting.splits == "fit"
    held_out, is_test = betting[~is_fit], betting.splits[~is_fit] == "test"

    def read(source: CausalModel, tap: Tap, rows: Rows) -> Array:
        return activations(source, rows.points(), [tap])[0]

    for layer in layers:
        units, coders, rows = {}, {}, []
        for name, source in {"trained": model, "untrained": untrained}.items():
            stream = read(source, layer_taps(source)[layer], betting)
            coders[name] = fit_autoencoder(stream[is_fit], settings, source.device)
            units[name] = coders[name].latents(stream[~is_fit])
            tested = stream[~is_fit][is_test], units[name][is_test], held_out[is_test].bootstrap()
            rows += keyed(_quality(coders[name], *tested), features=name)
            if source is model:
                mean = stream[is_fit].mean(axis=0)
                linear = principal_and_independent(stream[is_fit], settings.latents, settings.seed)
                units |= {name: signed_units(v, stream[~is_fit]) for name, v in linear.items()}
                units |= {name: encode(stream[~is_fit]) for name, encode in own.items()}
        units["neurons"] = read(model, neuron_tap(model, layer), held_out)
        rows.append(_loss_recovered(model, betting, layer, coders["trained"], mean))
        detected, meanings = _concept_scores(units, held_out.decisions, is_test)
        top = _top_hands(betting, units["trained"][is_test], settings.top_hands)
        top.insert(1, "detects", top["latent"].map(meanings))
        metrics = keyed(rows + detected, layer=layer)
        yield LayerStudy(layer, coders["trained"], metrics, top)


def _quality(
    coder: Autoencoder, stream: Array, latents: Array, bootstrap: Bootstrap
) -> Iterator[MetricRow]:
    firing = latents > 0
    errors = np.square(stream - coder.rebuild(torch.as_tensor(stream)).numpy()).sum(axis=1)
    spread = np.square(stream - stream.mean(axis=0)).sum(axis=1)
    unexplained = bootstrap.sums(errors) / bootstrap.sums(spread)
    yield bootstrap.estimate(unexplained, metric="variance_unexplained")
    yield bootstrap.estimate(bootstrap.means(firing.sum(axis=1)), metric="l0")
    dead = np.count_nonzero(~firing.any(axis=0))
    yield {"metric": "dead_latents", "value": int(dead), "n": firing.shape[1]}


def _loss_recovered(
    model: CausalModel, betting: Rows, layer: int, coder: Autoencoder, mean: Array
) -> MetricRow:
    """The action's log loss with the rebuilt stream: 0 is that with the mean stream, 1 the own."""
    rows = betting[betting.of("test")[:_SPLICED_ROWS]]
    edits: list[EndEdit] = [
        (layer, lambda stream, _: coder.rebuild(stream.cpu()).to(stream)),
        (layer, lambda stream, _: torch.as_tensor(mean).to(stream)),
    ]
    logs = edit_ends(model, rows.inputs(), edits, BETTING)
    bootstrap = rows.bootstrap()
    own, rebuilt, blank = bootstrap.sums(-logs[:, np.arange(len(rows)), rows.decisions["kind"]].T).T
    return bootstrap.estimate(
        (blank - rebuilt) / (blank - own), features="trained", metric="loss_recovered"
    )


def _concept_scores(
    units: dict[str, Array], decisions: Array, is_test: Array
) -> tuple[list[MetricRow], dict[int, str]]:
    """Rows of metrics, and the concepts of each latent that is best at some.

    Units and thresholds are chosen on the rows that are not for testing. `majority` is always yes.
    """
    groups = {
        "card_concepts": card_concepts(decisions),
        "public_concepts": public_concepts(decisions),
    }
    concepts = groups["card_concepts"] | groups["public_concepts"]
    concepts = {n: c for n, c in concepts.items() if c[is_test].any() and c[~is_test].any()}
    members = {"all_concepts": list(concepts)} | {
        group: [name for name in masks if name in concepts] for group, masks in groups.items()
    }
    bootstrap, f1 = Bootstrap(decisions["hand"][is_test]), {}
    meanings: dict[int, str] = {}
    for features, values in (units | {"majority": np.ones((len(decisions), 1))}).items():
        detectors = best_detectors(values[~is_test], [c[~is_test] for c in concepts.values()])
        for (name, concept), detector in zip(concepts.items(), detectors, strict=True):
            f1[features, name] = f1_draws(bootstrap, concept[is_test], detector(values)[is_test])
            # At a threshold of zero any latent says yes to everything.
            if features == "trained" and detector.threshold > 0:
                meanings[detector.unit] = f"{meanings.get(detector.unit, '')} {name}".lstrip()
        for group, names in members.items():
            f1[features, group] = np.nanmean([f1[features, name] for name in names], axis=0)

    rows = []
    for (features, target), draws in f1.items():
        key = MetricRow(features=features, target=target)
        rows.append(key | bootstrap.estimate(draws, metric="concept_f1"))
        if features != "trained" and target in members:
            rows.append(
                key | bootstrap.estimate(f1["trained", target] - draws, metric="concept_f1_gain")
            )
    return rows, meanings


def _top_hands(betting: Rows, latents: Array, count: int) -> pd.DataFrame:
    rows = np.argsort(-latents.T, axis=1, kind="stable")[:, :count]
    latent, place = np.nonzero(np.take_along_axis(latents.T, rows, axis=1))
    rows = rows[latent, place]
    seen = betting[betting.of("test")[rows]].inputs().to_arrow().to_pylist()
    columns = {
        "place": place + 1,
        "activation": latents[rows, latent],
        "seen": [*map(to_text, seen)],
    }
    return pd.DataFrame({"latent": latent} | columns)
