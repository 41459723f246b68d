"""Remove a concept from the stream with LEACE, and see what the model's predictions lose."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from concept_erasure import LeaceEraser
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.interpret.erasure import erased, fit_eraser, random_concepts
from pokerbeliefs.model.editing import EndEdit, edit_ends
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import CausalModel, activations
from pokerbeliefs.model.vocabulary import BETTING
from pokerbeliefs.probes.cases import Cases
from pokerbeliefs.probes.fitting import Problem, fit_probes
from pokerbeliefs.probes.scores import scores
from pokerbeliefs.probes.settings import FitSettings

_RANDOM_ERASERS = 32


def erase(model: CausalModel, cases: Cases, fitting: FitSettings) -> Iterator[MetricRow]:
    """Erase at the deciding token, one layer at a time. Every eraser has rank one.

    `trained` erases the concept, `public_part` only what public facts tell of it, and `random` a
    random linear feature that is uncorrelated with the concept but removes as much variance. Each
    takes the layer that does the most harm on validation cases.
    """
    layers = activations(model, ReadPoints.at_ends(cases.rows.inputs()))
    fit, depths = cases.rows.of("fit"), range(1, len(layers))
    generator = np.random.default_rng(seed_sequence(fitting.seed, "random erasers"))

    def fit_erasers(stream: Array) -> dict[str, list[LeaceEraser]]:
        concepts = {
            "trained": [cases.concept[fit]],
            "public_part": [cases.public_part[fit]],
            "random": list(random_concepts(stream, cases.concept[fit], _RANDOM_ERASERS, generator)),
        }
        return {name: [fit_eraser(stream, z) for z in some] for name, some in concepts.items()}

    erasers = {layer: fit_erasers(layers[layer, fit]) for layer in depths}
    names = list(erasers[1])
    edits = [_in_turn(layer, erasers[layer][name]) for name, layer in product(names, depths)]

    def divergences(which: Array) -> tuple[Array, dict[str, Array]]:
        """From the ideal: unedited (cases,), and by name how much more (layers, cases)."""
        logs = edit_ends(model, cases.rows[which].inputs(), edits, BETTING)
        whole, *after = kl_divergence(cases.ideal[which], logs)
        harm = np.reshape(after, (len(names), len(depths), -1)) - whole
        return whole, dict(zip(names, harm, strict=True))

    _, on_validation = divergences(cases.rows.of("validation"))
    test = cases.rows.of("test")
    bootstrap, (whole, on_test) = cases.rows[test].bootstrap(), divergences(test)
    closed = bootstrap.sums(kl_divergence(cases.ideal[test], cases.baseline(test)) - whole)
    chosen = {name: depths[harm.mean(axis=1).argmax()] for name, harm in on_validation.items()}
    for (name, harm), layer in product(on_test.items(), depths):
        lost = bootstrap.sums(harm[layer - 1]) / closed
        row = bootstrap.estimate(lost, features=name, layer=layer, metric=f"{cases.gap}_lost")
        yield row | {"analysis": "erasure_layers"}
        if layer == chosen[name]:
            yield row | {"analysis": "erasure"}
    harms = {name: on_test[name][layer - 1] for name, layer in chosen.items()}
    for name in names[1:]:
        gain = bootstrap.sums(harms["trained"] - harms[name]) / closed
        yield bootstrap.estimate(
            gain, analysis="erasure", features=name, metric=f"{cases.gap}_lost_gain"
        )

    layer = chosen["trained"]
    streams = {
        "unedited": layers[layer],
        "trained": erased(erasers[layer]["trained"][0], layers[layer]),
    }
    yield from keyed(_probe_afresh(streams, cases, fitting), layer=layer)


def _in_turn(layer: int, erasers: list[LeaceEraser]) -> EndEdit:
    """Cases take turns among the erasers, so that an interval covers their variety."""

    def edit(stream: Tensor, batch: Array) -> Tensor:
        result, turns = stream.cpu().double(), batch % len(erasers)
        for turn in np.unique(turns):
            result[turns == turn] = erasers[turn](result[turns == turn])
        return result.to(stream)

    return layer, edit


def _probe_afresh(
    streams: dict[str, Array], cases: Cases, fitting: FitSettings
) -> Iterator[MetricRow]:
    problem = Problem(cases.concept, None, cases.rows.of("fit"), cases.rows.of("validation"))
    test, layers = cases.rows.of("test"), list(streams.values())
    for kind in ("linear", "mlp"):
        outputs = fit_probes(layers, problem, kind, fitting).outputs(layers, test)
        for name, predicted in zip(streams, problem.predictions(outputs), strict=True):
            bootstrap = cases.rows[test].bootstrap()
            r2 = scores(bootstrap, cases.concept[test], predicted, None)["r2"]
            yield bootstrap.estimate(r2, analysis="erasure", features=name, probe=kind, metric="r2")
