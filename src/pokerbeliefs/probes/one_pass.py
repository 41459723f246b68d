"""Rivals that learn from as many hands as the model: MLPs that make one pass over fresh ones.

The shipped models saw more hands than a laptop can go through, so their rivals ship too.
"""

import json
import logging
import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.cache import cache_entry
from pokerbeliefs.core.fingerprint import code_fingerprint, digest
from pokerbeliefs.core.project import SHIPPED_RIVALS
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.core.threads import map_ahead
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.poker.settings import GameSettings, recorded_game
from pokerbeliefs.probes.settings import OnePassSettings

logger = logging.getLogger(__name__)

_CHUNK = 20_000
_SAMPLE_HANDS = 2000
_CPU = torch.device("cpu")


class Task(NamedTuple):
    """What a rival learns."""

    name: str
    examples: Callable[[Hands, np.random.Generator], tuple[Array, Array]]
    """Features (rows, columns) in float32, and each row's class."""
    outputs: int
    least_spread: float
    """Features are standardised, but none is divided by less than this."""
    code: str
    """A fingerprint of the task, for the cache."""
    logits: Callable[[Tensor, Tensor], Tensor] = lambda outputs, _features: outputs


class Schooling(NamedTuple):
    """The hands that a rival must match, and those that it is given to do so."""

    seen: Sequence[tuple[GameSettings, int, int]]
    """The game, count and seed of each series that the model saw."""
    game: GameSettings
    hands: int
    """For a model that saw none in this game."""
    seed: int


class Mlp(nn.Module):
    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(torch.zeros(widths[0])), nn.Buffer(torch.ones(widths[0]))
        self.layers = nn.ModuleList(nn.Linear(*shape) for shape in pairwise(widths))

    def forward(self, features: Tensor) -> Tensor:
        *hidden, last = self.layers
        values = (features - self.mean) / self.spread
        for layer in hidden:
            values = nn.functional.silu(layer(values))
        return last(values)


def read_mlp(path: Path) -> Mlp:
    tensors = read_tensors(path)[0]
    layers = sum(name.endswith(".bias") for name in tensors)
    mlp = Mlp([len(tensors["mean"]), *(len(tensors[f"layers.{k}.bias"]) for k in range(layers))])
    mlp.load_state_dict(tensors)
    return mlp


def fit_rival(
    task: Task,
    schooling: Schooling,
    settings: OnePassSettings,
    device: torch.device = _CPU,
    threads: int = 1,
) -> Path:
    """The file of a fitted rival, in the cache or as it ships.

    If a shipped one stands for some of the model's hands, it is the start, and learns as many
    new ones as it lacks.
    """
    seen, game, count, seed = schooling
    start, covered = _shipped_start(task, schooling) if settings.shipped else (None, 0)
    hands = sum(series[1] for series in seen) - covered
    if all(series[0] != game for series in seen):
        hands = hands or count
    if start and not hands:
        return start
    series = json.dumps([(each.model_dump(mode="json"), *rest) for each, *rest in seen])
    begun = start and read_tensors(start)[1]
    code = task.code, code_fingerprint(Path(__file__))
    key = [task.name, code, series, game.model_dump_json(), hands, seed, settings, begun]
    if not (cached := cache_entry(f"baselines/{digest(str(key))}.safetensors")).exists():
        logger.info("%s learns from %d hands", task.name, hands)
        torch.manual_seed(seed)
        mlp = read_mlp(start) if start else _new_mlp(task, game, settings)
        _learn(mlp.to(device), task, game, range(covered, covered + hands), seed, settings, threads)
        about = {"task": task.name, "series": series, "game": game.model_dump_json()}
        loss = sample_loss(mlp.cpu(), task, game)
        write_tensors(mlp.state_dict(), cached, **about, sample_loss=str(loss))
    return cached


@torch.no_grad()
def sample_loss(mlp: Mlp, task: Task, game: GameSettings) -> float:
    """The log loss on a fixed sample of validation hands."""
    features, classes = _sample(task, game)
    if features.shape[1] != len(mlp.mean):
        return math.inf
    return _loss(mlp, task, features, classes).item()


def _shipped_start(task: Task, schooling: Schooling) -> tuple[Path | None, int]:
    """The shipped rival that stands for most of the model's hands, and how many those are."""
    best, most = None, 0
    for file in sorted(SHIPPED_RIVALS.glob("*.safetensors")):
        about = read_tensors(file)[1]
        series = [(recorded_game(game), n, seed) for game, n, seed in json.loads(about["series"])]
        hands: int = sum(count for _, count, _ in series)
        if (
            about["task"] != task.name
            or hands <= most
            or any(s not in schooling.seen for s in series)
        ):
            continue
        loss = sample_loss(read_mlp(file), task, recorded_game(json.loads(about["game"])))
        if math.isclose(loss, float(about["sample_loss"]), rel_tol=1e-4):
            best, most = file, hands
        else:
            logger.warning("%s was fitted to other features or play, and is not used", file.name)
    return best, most


def _sample(task: Task, game: GameSettings) -> tuple[Tensor, Tensor]:
    hands = simulate(game, _SAMPLE_HANDS, seed=0, purpose="validation")
    features, classes = task.examples(hands, np.random.default_rng(0))
    return torch.as_tensor(features), torch.as_tensor(classes)


def _new_mlp(task: Task, game: GameSettings, settings: OnePassSettings) -> Mlp:
    features, _ = _sample(task, game)
    mlp = Mlp([features.shape[1], *[settings.width] * settings.hidden_layers, task.outputs])
    if len(features) > 1:
        mlp.mean.copy_(features.mean(dim=0))
        mlp.spread.copy_(features.std(dim=0).clamp(min=task.least_spread))
    return mlp


def _loss(mlp: Mlp, task: Task, features: Tensor, classes: Tensor) -> Tensor:
    return nn.functional.cross_entropy(task.logits(mlp(features), features), classes)


def _learn(
    mlp: Mlp,
    task: Task,
    game: GameSettings,
    hands: range,
    seed: int,
    settings: OnePassSettings,
    threads: int,
) -> None:
    def examples(first: int) -> tuple[Array, Array, Array]:
        generator = np.random.default_rng(seed_sequence(seed, f"a rival's hands from {first}"))
        chunk = simulate(game, min(_CHUNK, hands.stop - first), seed, first=first)
        features, classes = task.examples(chunk, generator)
        return features, classes, generator.permutation(len(classes))

    optimizer, firsts = torch.optim.Adam(mlp.parameters(), fused=True), hands[::_CHUNK]
    for first, chunk in zip(firsts, map_ahead(examples, firsts, threads - 1), strict=True):
        features, classes, order = (torch.as_tensor(part, device=mlp.mean.device) for part in chunk)
        # Equal parts, since a small last batch would take a full step on little evidence.
        batches = order.tensor_split(-(-len(order) // settings.batch_size)) if len(order) else ()
        for number, batch in enumerate(batches):
            done = first - hands.start + min(_CHUNK, hands.stop - first) * number / len(batches)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - done / len(hands))
            optimizer.zero_grad()
            _loss(mlp, task, features[batch], classes[batch]).backward()
            optimizer.step()
