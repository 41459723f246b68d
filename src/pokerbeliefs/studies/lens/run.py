"""The tuned lens beside the logit lens and its controls."""

from collections.abc import Iterator

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import kl_divergence, log_probabilities
from pokerbeliefs.interpret.lens import fit_lens, logit_lens, look_through, tuned_lens
from pokerbeliefs.model.stream import CausalModel, activations
from pokerbeliefs.poker.table import STREETS
from pokerbeliefs.probes.probes import Affine
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.studies.lens.settings import LensSettings


def compare_lenses(
    model: CausalModel, untrained: CausalModel, rows: Rows, settings: LensSettings
) -> tuple[list[MetricRow], Affine]:
    """Rows of metrics, and the tuned lens.

    Each hand is seen from one random seat. The controls are a tuned lens from the untrained
    model's layers to the trained one's output, and that output's mean.
    """
    points, test = rows.from_random_seats(settings.seed).points(), rows.splits == "test"
    layers, blank = activations(model, points), activations(untrained, points)
    # Not `read_all`'s output, which for a language model also counts each word's later pieces.
    last_alone = Affine(*(part[-1:] for part in logit_lens(model)))
    outputs = look_through(model, last_alone, layers[-1:])[0]
    tuned = tuned_lens(model, layers, outputs, rows.splits, settings)
    control = fit_lens(model, blank, outputs, rows.splits, settings)
    mean = log_probabilities(np.exp(outputs[rows.splits == "fit"]).mean(axis=0))
    seen = {
        "tuned_lens": look_through(model, tuned, layers[:, test]),
        "logit_lens": look_through(model, logit_lens(model), layers[:, test]),
        "untrained": look_through(model, control, blank[:, test]),
        "majority": np.broadcast_to(mean, (1, *outputs[test].shape)),
    }
    return list(_lens_rows(seen, np.exp(outputs[test]), rows.decisions[test])), tuned


def _lens_rows(seen: dict[str, Array], output: Array, decisions: Array) -> Iterator[MetricRow]:
    measures = {}
    for name, logs in seen.items():
        measures[name, "kl"] = kl_divergence(output, logs)
        measures[name, "confidence"] = np.exp(logs.max(axis=2))
    for name in ("logit_lens", "untrained"):
        measures[name, "kl_gain"] = measures[name, "kl"] - measures["tuned_lens", "kl"]

    streets = {STREETS[k]: decisions["street"] == k for k in np.unique(decisions["street"])}
    for variant, mask in ({"all": np.ones(len(decisions), bool)} | streets).items():
        bootstrap = Bootstrap(decisions["hand"][mask])
        for (features, metric), values in measures.items():
            for layer, draws in enumerate(bootstrap.means(values[:, mask].T).T):
                key = MetricRow(variant=variant, features=features, metric=metric)
                yield key | bootstrap.estimate(draws, layer=layer if len(values) > 1 else None)
