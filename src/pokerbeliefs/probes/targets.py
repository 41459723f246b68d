"""What probes are asked to read. Each target is a function of a decision."""

import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.fingerprint import import_path
from pokerbeliefs.hands.replay import cards_are_known, is_betting
from pokerbeliefs.model.vocabulary import ACTION_NAMES
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.evaluator import CATEGORIES, TRIPS, category_of, evaluate_all
from pokerbeliefs.poker.table import PREFLOP
from pokerbeliefs.probes.settings import SetSettings, split_target
from pokerbeliefs.probes.sites import PaperInput


@dataclass(frozen=True)
class Target:
    label: Callable[[Array, SetSettings], Array]
    """From `DECISION` records to an index into `classes`, or else to a number."""
    applies: Callable[[Array], Array]
    """Which `DECISION` records have a label. Those with unknown cards are never offered."""
    classes: tuple[str, ...] | None = None
    paper_input: PaperInput = "cards"
    """What the model reads at the `paper` site."""

    def eligible(self, decisions: Array) -> Array:
        known = cards_are_known(decisions)
        known[known] = self.applies(decisions[known])
        return known


def hand_rank(decisions: Array, _settings: SetSettings | None = None) -> Array:
    return category_of(evaluate_all(np.hstack([decisions["hole"], decisions["board"]])))


def equity(decisions: Array, settings: SetSettings) -> Array:
    cards = decisions["hole"], decisions["board"]
    return monte_carlo_equity(*cards, decisions["opponents"], settings.rollouts, settings.seed)


def preflop(decisions: Array) -> Array:
    return is_betting(decisions) & (decisions["street"] == PREFLOP)


def postflop(decisions: Array) -> Array:
    return is_betting(decisions) & (decisions["street"] > PREFLOP)


TARGETS: dict[str, Target] = {
    "hand_rank_4": Target(
        hand_rank, lambda rows: postflop(rows) & (hand_rank(rows) <= TRIPS), CATEGORIES[: TRIPS + 1]
    ),
    "hand_rank_9": Target(hand_rank, postflop, CATEGORIES),
    "action": Target(
        lambda rows, _: rows["kind"], lambda rows: np.ones(len(rows), bool), ACTION_NAMES, "gapped"
    ),
    "equity": Target(equity, is_betting, paper_input="hand"),
    "equity_preflop": Target(equity, preflop, paper_input="hand"),
    "equity_postflop": Target(equity, postflop, paper_input="hand"),
}


def find_target(entry: str) -> Target:
    """A built-in target by name, or the user's own from `FILE.py:NAME`."""
    file, name = split_target(entry)
    if file is not None:
        sys.path[:] = dict.fromkeys(import_path(file))
    target = (TARGETS if file is None else runpy.run_path(str(file))).get(name)
    if not isinstance(target, Target):
        raise InputError(f"{entry} does not name a Target")
    return target
