"""A policy fitted to real hands: a small MLP from a turn and a holding to ten logits.

It runs a row at a time in a kernel. A matrix product's rounding would depend on the batch, and
then a seed would not always give the same hands.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.core.kernel import inlined_kernel, kernel
from pokerbeliefs.poker.cards import mask_of
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.poker.policies.features import (
    HOLDING_COLUMNS,
    PUBLIC_COLUMNS,
    note_holding,
    public_features,
)
from pokerbeliefs.poker.policies.interface import Policy, Turns
from pokerbeliefs.poker.settings import AgentSettings
from pokerbeliefs.poker.situation import SIZES

_FORMAT = "policy/1"

CHOICES = BETTING_KINDS + SIZES
FITTED_STYLE = np.dtype([("folding", "f8"), ("raising", "f8"), ("sizing", "f8")])
"""A player's leanings, in log-odds."""
TRAIT_EFFECTS = np.array(
    [[1, 0, 0, *[0] * SIZES], [0, 0, 1, *[0] * SIZES], [0, 0, 0, *range(SIZES)]], float
)
"""What one unit of each trait adds to each logit."""


class Network(NamedTuple):
    """Weights (inputs + 1, outputs) in float32, with the biases last. ReLUs lie between them."""

    first: Array
    """For the holding's columns, and then the public ones."""
    second: Array
    last: Array


@dataclass(frozen=True, eq=False)
class FittedPolicy(Policy):
    network: Network
    traits: Array
    """(styles, 3)."""
    hands_seen: Array
    """The `identities` of the hands that it was fitted or chosen on."""
    about: dict[str, str]

    def styles(self, settings: AgentSettings | None) -> Array:
        return np.ascontiguousarray(self.traits, float).view(FITTED_STYLE)[:, 0]

    def kinds(self, turns: Turns) -> Array:
        return self._weights(turns, slice(BETTING_KINDS))

    def sizes(self, turns: Turns) -> Array:
        return self._weights(turns, slice(BETTING_KINDS, CHOICES))

    def _weights(self, turns: Turns, choices: slice) -> Array:
        public = public_features(turns.situations, turns.history)
        logits = _logits(self.network, public, turns.situations, turns.holes, turns.levels)
        leanings = sum(
            turns.styles[trait][..., None] * effects[choices]
            for trait, effects in zip(FITTED_STYLE.names or (), TRAIT_EFFECTS, strict=True)
        )
        return np.exp(logits[:, :, None, choices]) * np.exp(leanings)[:, None]


def write_policy(policy: FittedPolicy, path: Path) -> None:
    arrays = policy.network._asdict() | {"traits": policy.traits, "hands_seen": policy.hands_seen}
    # In one entry, since safetensors writes several in no fixed order.
    about = {"about": json.dumps(policy.about | {"format": _FORMAT})}
    with replacing(path) as draft:
        draft.write_bytes(save({k: np.ascontiguousarray(v) for k, v in arrays.items()}, about))


def read_policy(path: Path) -> FittedPolicy:
    try:
        with safe_open(path, "np") as file:
            about = json.loads((file.metadata() or {}).get("about", "{}"))
            require_format(path, about.pop("format", None), _FORMAT)
            network = Network(*(file.get_tensor(name).astype("f4") for name in Network._fields))
            traits, hands_seen = file.get_tensor("traits"), file.get_tensor("hands_seen")
    except (SafetensorError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    # The kernel checks no bounds.
    width = network.first.shape[-1]
    shapes = [
        (HOLDING_COLUMNS + PUBLIC_COLUMNS + 1, width),
        (width + 1, width),
        (width + 1, CHOICES),
    ]
    if [part.shape for part in network] != shapes or traits.shape[1:] != (len(TRAIT_EFFECTS),):
        raise InputError(f"{path} is damaged: its arrays do not have a policy's shapes")
    return FittedPolicy(network, traits, hands_seen, about)


@kernel
def _logits(
    network: Network, public: Array, situations: Array, holes: Array, levels: Array
) -> Array:
    """(turns, holdings, CHOICES)."""
    logits = np.empty((len(public), levels.shape[1], CHOICES))
    width = network.first.shape[1]
    of_turn, first, second = (
        np.empty(width, np.float32),
        np.empty(width, np.float32),
        np.empty(width, np.float32),
    )
    holding, out = np.empty(HOLDING_COLUMNS, np.float32), np.empty(CHOICES, np.float32)
    for turn, situation in enumerate(situations):
        board = mask_of(situation.board)
        _layer(public[turn], network.first[HOLDING_COLUMNS:], network.first[-1], -math.inf, of_turn)
        for column in range(levels.shape[1]):
            note_holding(holes[turn, column], levels[turn, column], board, holding)
            _layer(holding, network.first, of_turn, 0.0, first)
            _layer(first, network.second, network.second[-1], 0.0, second)
            _layer(second, network.last, network.last[-1], -math.inf, out)
            for choice in range(CHOICES):
                logits[turn, column, choice] = out[choice]
    return logits


@inlined_kernel
def _layer(inputs: Array, weights: Array, biases: Array, floor: float, out: Array) -> None:
    """Most inputs are zero, and are passed over."""
    for unit in range(len(out)):
        out[unit] = biases[unit]
    for index in range(len(inputs)):
        value = inputs[index]
        if value != 0:
            for unit in range(len(out)):
                out[unit] += value * weights[index, unit]
    for unit in range(len(out)):
        out[unit] = max(out[unit], np.float32(floor))
