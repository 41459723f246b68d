"""What the hand page reads from a model: a linear probe for each thing shown, and the lens."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import GRID_PRIOR, range_grid
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.interpret.lens import tuned_lens
from pokerbeliefs.model.stream import CausalModel, activations, read_all
from pokerbeliefs.poker.events import FOLD
from pokerbeliefs.probes.fitting import Problem, fit_at_best_layer
from pokerbeliefs.probes.probes import Affine
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.settings import FitSettings
from pokerbeliefs.probes.targets import TARGETS
from pokerbeliefs.studies.hand_pages.settings import PageProbeRecipe

WIDEST_RATIO = 16
"""Probes and colours go from this many times less than a random hand's chance to as many more."""

_FORMAT = "readers/1"
_OWN_TARGETS = ("equity_preflop", "equity_postflop", "hand_rank_9")


@dataclass(frozen=True)
class PageProbes:
    """`range_due` reads an opponent's seat token, and `range_after` the last token of its action.

    Both give the `chart` of its range. The others read the viewer's own seat token.
    """

    maps: dict[str, Affine]
    """Each probe at its one layer, and `lens` at all."""
    layers: dict[str, int]

    def read(self, name: str, layers: Array) -> Array:
        """(rows, outputs), from activations (layers, rows, width)."""
        return self.maps[name](torch.as_tensor(layers[self.layers[name], None]))[0].numpy()


def chart(ranges: Array) -> Array:
    """(rows, 169): each starting hand's probability against a random hand's, in doublings."""
    return np.log2(np.clip(range_grid(ranges) / GRID_PRIOR, 1 / WIDEST_RATIO, WIDEST_RATIO))


def grid_of_chart(doublings: Array, is_possible: Array) -> Array:
    """(rows, 169): the distribution over possible starting hands that a `chart` stands for."""
    weights = GRID_PRIOR * np.exp2(doublings) * is_possible
    return weights / weights.sum(axis=-1, keepdims=True)


def fit_page_probes(model: CausalModel, rows: Rows, recipe: PageProbeRecipe) -> PageProbes:
    """From simulated `fit` and `validation` hands. Each probe chooses its layer on the latter."""
    probes, own = {}, activations(model, rows.points())
    for name in _OWN_TARGETS:
        target = TARGETS[name]
        some = target.eligible(rows)
        labels, classes = target.labels(rows[some], recipe.sets), len(target.classes or ())
        probes[name] = _probe(own[:, some], labels, classes or None, rows[some], recipe.fitting)

    rows = rows.from_random_seats(recipe.fitting.seed)
    _, due, outputs = read_all(model, rows.points())
    after = activations(model, rows.points(after_action=True))
    charts, theirs = np.concatenate(list(_true_charts(rows)), axis=1), ~rows.at_own_turn
    for name, layers, labels, some in (
        ("range_due", due, charts[0], theirs),
        ("range_after", after, charts[1], theirs & (rows.decisions["kind"] != FOLD)),
    ):
        probes[name] = _probe(layers[:, some], labels[some], None, rows[some], recipe.fitting)

    lens = tuned_lens(model, due, outputs, rows.splits, recipe.lens)
    maps = {name: probe for name, (_, probe) in probes.items()} | {"lens": lens}
    return PageProbes(maps, {name: layer for name, (layer, _) in probes.items()})


def _true_charts(rows: Rows) -> Iterator[Array]:
    """For each hand (2, decisions, 169): the actor's range just before and just after."""
    observer, decisions, steps = Observer(rows.hands, rows.population()), rows.decisions, rows.steps
    for own in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(decisions["hand"])) + 1):
        view = decisions["hand"][own[0]], int(rows.viewers[own[0]])
        ranges = observer.watch(*view, with_styles=False).ranges
        yield chart(ranges[[steps[own] - 1, steps[own]], decisions["seat"][own]])


def _probe(
    layers: Array, labels: Array, classes: int | None, rows: Rows, fitting: FitSettings
) -> tuple[int, Affine]:
    problem = Problem(labels, classes, rows.of("fit"), rows.of("validation"))
    layer, probe = fit_at_best_layer(list(layers), problem, fitting)
    weight, bias = probe.maps[0]
    if classes:
        # Classes were weighted alike in fitting. Their frequencies turn scores into probabilities.
        bias += torch.as_tensor(np.bincount(labels[problem.fit], minlength=classes) + 0.5).log()
    return layer, Affine(weight, bias)


def save_page_probes(probes: PageProbes, owner: str, path: Path) -> None:
    """`owner` stands for the model and the game that they were fitted on."""
    tensors = {
        f"{name}/{part}": tensor
        for name, affine in probes.maps.items()
        for part, tensor in affine._asdict().items()
    }
    write_tensors(tensors, path, format=_FORMAT, layers=json.dumps(probes.layers), owner=owner)


def load_page_probes(path: Path) -> tuple[PageProbes, str]:
    """The probes, and their owner."""
    tensors, about = read_tensors(path)
    require_format(path, about.get("format"), _FORMAT)
    layers = json.loads(about["layers"])
    maps = {
        name: Affine(*(tensors[f"{name}/{part}"] for part in Affine._fields))
        for name in (*layers, "lens")
    }
    return PageProbes(maps, layers), about["owner"]
