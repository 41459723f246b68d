"""The agents at a table: the policy that they follow, and the styles that they draw from.

The simulator, the observer, the card gap's floor and the edits all ask a `Population`.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.user_code import run_and_take
from pokerbeliefs.poker.events import BET_RAISE, BETTING_KINDS, FOLD
from pokerbeliefs.poker.policies.fitted import FittedPolicy, read_policy
from pokerbeliefs.poker.policies.interface import Policy, Turns
from pokerbeliefs.poker.policies.myopic import Myopic
from pokerbeliefs.poker.policies.names import PolicyName
from pokerbeliefs.poker.settings import MOST_STYLES, AgentSettings
from pokerbeliefs.poker.situation import SIZES, is_on_menu


@dataclass(frozen=True, eq=False)
class Population:
    """Index it as its `styles`, by a trait's name or a style's number."""

    policy: Policy
    styles: Array

    def __len__(self) -> int:
        return len(self.styles)

    def __getitem__(self, which: Any) -> Any:
        return self.styles[which]

    def __setitem__(self, which: Any, values: Any) -> None:
        self.styles[which] = values

    def kinds(self, turns: Turns) -> Array:
        """Probabilities (turns, holdings, styles, 3)."""
        allowed = kind_menus(turns.situations)
        return _probabilities(self.policy.kinds(turns), allowed, turns, "kinds")

    def sizes(self, turns: Turns) -> Array:
        """Probabilities (turns, holdings, styles, 7), given a bet or raise."""
        return _probabilities(
            self.policy.sizes(turns), size_menus(turns.situations), turns, "sizes"
        )


def draw_styles(settings: AgentSettings) -> Population:
    policy = find_policy(settings.policy)
    styles = np.array(policy.styles(settings))
    if not styles.dtype.names or styles.ndim != 1 or not 0 < len(styles) <= MOST_STYLES:
        raise InputError(f"a policy's `styles` must be 1 to {MOST_STYLES:,} records of numbers")
    return Population(policy, styles)


def fitted_population(file: Path) -> Population:
    policy = read_policy(file)
    return Population(policy, policy.styles(None))


def find_policy(name: PolicyName) -> Policy:
    name.require_usable()
    return _loaded(name)


def real_hands_behind(name: PolicyName) -> Array:
    """The `identities` of the hands that a fitted policy learned from. Others have none."""
    return (
        cast(FittedPolicy, find_policy(name)).hands_seen
        if name.is_fitted
        else np.zeros(0, np.uint64)
    )


@cache
def _loaded(name: PolicyName) -> Policy:
    if name.file is None:
        return Myopic()
    if not name.class_name:
        return read_policy(name.file)
    found = run_and_take(name.file, name.class_name)
    if not (isinstance(found, type) and issubclass(found, Policy)):
        raise InputError(f"{name.source} does not name a subclass of Policy")
    return found()


@kernel
def kind_menus(situations: Array) -> Array:
    """(turns, 3): which kinds a policy may choose. Nobody folds when checking is free."""
    menus = np.ones((len(situations), BETTING_KINDS), np.bool_)
    for turn, situation in enumerate(situations):
        menus[turn, FOLD], menus[turn, BET_RAISE] = situation.to_call > 0, situation.may_raise
    return menus


@kernel
def size_menus(situations: Array) -> Array:
    """(turns, 7): which sizes a policy may choose."""
    menus = np.empty((len(situations), SIZES), np.bool_)
    for turn, situation in enumerate(situations):
        for size in range(SIZES):
            menus[turn, size] = is_on_menu(situation, size)
    return menus


def _probabilities(weights: Array, allowed: Array, turns: Turns, method: str) -> Array:
    weights = np.asarray(weights, float)
    shape = (*turns.levels.shape, turns.styles.shape[1], allowed.shape[1])
    sides = zip(weights.shape, shape, strict=False)
    if weights.shape[3:] != shape[3:] or any(given not in (1, full) for given, full in sides):
        raise InputError(
            f"the policy's `{method}` gave the shape {weights.shape} for {shape}, which is"
            " (turns, holdings, styles, choices)"
        )
    weights = np.ascontiguousarray(
        weights if weights.shape == shape else np.broadcast_to(weights, shape)
    )
    probabilities, rows = np.empty(shape), (shape[0], math.prod(shape[1:]))
    if not _normalise(weights.reshape(rows), allowed, (0,) * shape[3], probabilities.reshape(rows)):
        raise InputError(
            f"the policy's `{method}` must give finite weights of 0 or more, and more than 0 to"
            " some legal choice"
        )
    return probabilities


@kernel
def _normalise(weights: Array, allowed: Array, choices: tuple[int, ...], out: Array) -> bool:
    """A row for each turn. The length of `choices` lets the compiler unroll the loops over them."""
    faults = 0
    for turn in range(len(weights)):
        for group in range(weights.shape[1] // len(choices)):
            first, total = np.uint64(group * len(choices)), 0.0
            for choice in range(len(choices)):
                weight = weights[turn, first + np.uint64(choice)] if allowed[turn, choice] else 0.0
                total += weight
                faults += not weight >= 0
            faults += not ((total > 0) & (total < np.inf))
            scale = 1 / total
            for choice in range(len(choices)):
                place = first + np.uint64(choice)
                out[turn, place] = weights[turn, place] * scale if allowed[turn, choice] else 0.0
    return faults == 0
