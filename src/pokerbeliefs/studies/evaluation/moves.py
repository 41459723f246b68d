"""The model as a player: what it predicts at decisions, and whether its moves are legal."""

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.hands.legality import actions_are_legal
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.stream import CausalModel, next_token_log_probabilities
from pokerbeliefs.model.vocabulary import FIRST_ACTION, FIRST_SEAT, FIRST_SIZE
from pokerbeliefs.poker.events import BET_RAISE
from pokerbeliefs.probes.rows import Rows


def action_losses(model: CausalModel, rows: Rows) -> Array:
    """Each action's log loss (rows,), over the whole vocabulary."""
    predicted = next_token_log_probabilities(model, rows.points())
    return -predicted[np.arange(len(rows)), FIRST_ACTION + rows.decisions["kind"]]


def sampled_moves_are_legal(
    model: CausalModel, rows: Rows, generator: np.random.Generator
) -> dict[str, Array]:
    """Sample a move at each betting decision, at temperature one from the whole vocabulary.

    `action` (decisions,) judges the action and its size once the seat is given. `move` also needs
    the model to have named the right seat. Folding when a check is free counts as illegal.
    """

    def sample(prefixes: Sequences) -> Array:
        scores = next_token_log_probabilities(model, ReadPoints.at_ends(prefixes))
        return (scores + generator.gumbel(size=scores.shape)).argmax(axis=1)

    decisions, prefixes = rows.decisions, rows.inputs()
    seats = sample(prefixes.without_last()) - FIRST_SEAT
    actions = sample(prefixes)
    raises = actions == FIRST_ACTION + BET_RAISE
    sizes = np.zeros(len(decisions), np.int64)
    sizes[raises] = sample(prefixes[raises].followed_by(actions[raises, None])) - FIRST_SIZE
    legal = actions_are_legal(decisions, actions - FIRST_ACTION, sizes)
    return {"action": legal, "move": legal & (seats == decisions["seat"])}
