"""Baselines that predict the next action from public facts alone."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.probabilities import log_probabilities
from pokerbeliefs.core.tables import TableFormat, from_column, to_column
from pokerbeliefs.core.trees import Labelled, TreeClassifier
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import present_state, public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.poker.table import PREFLOP

_FORMAT = TableFormat("baseline", 1)
_COLUMNS: dict[str, Callable[[Array, Array], Array]] = {
    "present_state": lambda decisions, rows: present_state(decisions[rows]),
    "public_history": public_history,
}


def fit_baseline(
    baseline: str, fit: Hands, validation: Hands
) -> Callable[[Iterable[Hands]], Array]:
    """A function from chunks of hands to log probabilities (betting decisions, BETTING_KINDS).

    `present_state` sees the betting situation and the board; `public_history`, the history too.
    """

    def labelled(hands: Hands) -> Labelled:
        decisions = replay(hands).decisions
        rows = np.flatnonzero(is_betting(decisions))
        return _COLUMNS[baseline](decisions, rows), decisions["kind"][rows]

    trees = TreeClassifier(labelled(fit), labelled(validation), BETTING_KINDS)

    def predict(chunks: Iterable[Hands]) -> Array:
        parts = [trees.probabilities(table) for table, _ in map(labelled, chunks) if len(table)]
        return log_probabilities(np.concatenate([np.zeros((0, BETTING_KINDS)), *parts]))

    return predict


def write_baseline(predictions: Array, path: Path) -> None:
    _FORMAT.write(pa.table({"log_probabilities": to_column(predictions)}), path)


def read_baseline(path: Path) -> Array:
    return from_column(_FORMAT.read(path)["log_probabilities"])


def street_groups(streets: Array) -> dict[str, Array]:
    """The masks of all rows, those before the flop and those after, if there are any."""
    early = streets == PREFLOP
    masks = {"all": np.ones_like(early), "preflop": early, "postflop": ~early}
    return {name: mask for name, mask in masks.items() if mask.any()}
