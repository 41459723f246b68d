"""What the hand page reads from a model: a linear probe for each thing shown, and the lens."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from transformers import GPT2LMHeadModel

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import GRID_PRIOR, range_grid
from pokerbeliefs.beliefs.summaries import random_viewers
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.interpret.lens import tuned_lens
from pokerbeliefs.interpret.settings import ReaderRecipe
from pokerbeliefs.model.encoding import action_tokens
from pokerbeliefs.model.moves import reading_at_decisions
from pokerbeliefs.model.residual import activations, read_all
from pokerbeliefs.poker.agents import draw_styles
from pokerbeliefs.poker.events import FOLD
from pokerbeliefs.probes.betting import Betting
from pokerbeliefs.probes.fitting import Problem, fit_probes
from pokerbeliefs.probes.probes import Affine
from pokerbeliefs.probes.scores import best_layer
from pokerbeliefs.probes.settings import FitSettings
from pokerbeliefs.probes.targets import TARGETS

WIDEST_RATIO = 16
"""A chart shows chances from this many times less than a random hand's to this many times more."""

_FORMAT = "readers/1"
_OWN_TARGETS = ("equity_preflop", "equity_postflop", "hand_rank_9")


@dataclass(frozen=True)
class Readers:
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
    """(rows, 169): each starting hand's chance against a random hand's, in doublings."""
    return np.log2(np.clip(range_grid(ranges) / GRID_PRIOR, 1 / WIDEST_RATIO, WIDEST_RATIO))


def fit_readers(model: GPT2LMHeadModel, betting: Betting, recipe: ReaderRecipe) -> Readers:
    """From simulated `fit` and `validation` hands. Each probe chooses its layer on the latter."""
    decisions, splits, encoding = betting.decisions, betting.splits, betting.encoding
    probes = {}
    own = activations(model, reading_at_decisions(encoding, decisions, decisions["seat"]))
    for name in _OWN_TARGETS:
        target = TARGETS[name]
        rows = target.applies(decisions)
        labels, classes = target.label(decisions[rows], recipe.sets), len(target.classes or ())
        probes[name] = _probe(own[:, rows], labels, classes or None, splits[rows], recipe.fitting)

    viewers = random_viewers(betting.hands.players, recipe.fitting.seed)[decisions["hand"]]
    _, due, outputs = read_all(model, reading_at_decisions(encoding, decisions, viewers))
    after = reading_at_decisions(encoding, decisions, viewers, action_tokens(decisions))
    charts = np.concatenate(list(_true_charts(betting, viewers, recipe)), axis=1)
    theirs = viewers != decisions["seat"]
    for name, layers, labels, rows in (
        ("range_due", due, charts[0], theirs),
        ("range_after", activations(model, after), charts[1], theirs & (decisions["kind"] != FOLD)),
    ):
        probes[name] = _probe(layers[:, rows], labels[rows], None, splits[rows], recipe.fitting)

    lens = tuned_lens(model, due, outputs, splits, recipe.lens)
    maps = {name: probe for name, (_, probe) in probes.items()} | {"lens": lens}
    return Readers(maps, {name: layer for name, (layer, _) in probes.items()})


def _true_charts(betting: Betting, viewers: Array, recipe: ReaderRecipe) -> Iterator[Array]:
    """For each hand (2, decisions, 169): the actor's range just before and just after."""
    observer = Observer(betting.hands, draw_styles(recipe.game.agents))
    hands, firsts = np.unique(betting.decisions["hand"], return_index=True)
    for hand, first, own in zip(
        hands, firsts, np.split(betting.decisions, firsts[1:]), strict=True
    ):
        ranges = observer.watch(hand, int(viewers[first])).ranges
        events = own["event"] - betting.hands.offsets[hand]
        yield chart(ranges[[events - 1, events], own["seat"]])


def _probe(
    layers: Array, labels: Array, classes: int | None, splits: Array, fitting: FitSettings
) -> tuple[int, Affine]:
    fit, validation = (np.flatnonzero(splits == split) for split in ("fit", "validation"))
    problem = Problem(labels, classes, fit, validation)
    probes = fit_probes(list(layers), problem, "linear", fitting)
    predicted = problem.predictions(probes.outputs(list(layers), validation))
    layer = best_layer(predicted, labels[validation], classes)
    weight, bias = (part[layer, None].clone() for part in probes.maps[0])
    if classes:
        # Classes were weighted alike in fitting. Their frequencies turn scores into chances.
        bias += torch.as_tensor(np.bincount(labels[fit], minlength=classes) + 0.5).log()
    return layer, Affine(weight, bias)


def save_readers(readers: Readers, owner: str, path: Path) -> None:
    """`owner` stands for the model and the game that they were fitted on."""
    tensors = {
        f"{name}/{part}": tensor
        for name, affine in readers.maps.items()
        for part, tensor in affine._asdict().items()
    }
    write_tensors(tensors, path, format=_FORMAT, layers=json.dumps(readers.layers), owner=owner)


def load_readers(path: Path) -> tuple[Readers, str]:
    """The readers, and their owner."""
    tensors, about = read_tensors(path)
    require_format(path, about.get("format"), _FORMAT)
    layers = json.loads(about["layers"])
    maps = {
        name: Affine(*(tensors[f"{name}/{part}"] for part in Affine._fields))
        for name in (*layers, "lens")
    }
    return Readers(maps, layers), about["owner"]
