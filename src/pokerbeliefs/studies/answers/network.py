"""The model's rival at naming hidden cards: an MLP on the public history and the visible cards.

It is given two things that the model must learn: that a visible card cannot be held, and that a
holding's logit is a sum over its cards, its kind of starting hand and its suits.
"""

from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pokerbeliefs.beliefs.ranges import GRID_SIDE, grid_cells, holding_numbers
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.model.vocabulary import FIRST_CARD, card_parts
from pokerbeliefs.poker.cards import DECK_SIZE, SUITS
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import BET_RAISE, MAX_SEATS, SHOW_MUCK
from pokerbeliefs.poker.situation import SIZES
from pokerbeliefs.probes.one_pass import Mlp, Task
from pokerbeliefs.probes.rows import decision_rows
from pokerbeliefs.studies.answers.moments import Moments, opponents_actions, opponents_shows
from pokerbeliefs.studies.answers.settings import AnswerNetworkSettings

_BEFORE_PER_AFTER = 0.15
"""It is also asked before an action, which the test of updates needs, but less often."""
_RULED_OUT = -25.0
"""Added to a visible card's logit. Much lower, and the softmax would meet slow denormals."""


def answer_task(settings: AnswerNetworkSettings, is_asked: bool) -> Task:
    """It learns the cards that the model could: those shown, and if `is_asked` the hidden ones."""
    examples = partial(_examples, settings.asked_share * is_asked)
    name = "answer_network-asked" if is_asked else "answer_network-unasked"
    outputs = len(_holding_parts(torch.device("cpu")))
    return Task(name, examples, outputs, 0.5, code_fingerprint(Path(__file__)), _holding_logits)


@torch.no_grad()
def network_answers(mlp: Mlp, moments: Moments) -> Array:
    """Log probabilities (rows, 1326)."""
    features = torch.as_tensor(_features(moments))
    return _holding_logits(mlp(features), features).log_softmax(dim=1).numpy()


def _holding_logits(of_parts: Tensor, features: Tensor) -> Tensor:
    of_parts[:, :DECK_SIZE] += _RULED_OUT * features[:, :DECK_SIZE]
    return of_parts @ _holding_parts(features.device)


def _examples(
    asked_share: float, hands: Hands, generator: np.random.Generator
) -> tuple[Array, Array]:
    rows = decision_rows({"fit": hands})
    rows = rows.seen_from(generator.integers(hands.players)[rows.decisions["hand"]])
    kinds = [Moments(opponents_shows(rows), after_action=False)]
    if asked_share:
        # Folds count among the turns: to leave them out would foretell the action.
        actions, turns = (
            opponents_actions(rows),
            rows[~rows.at_own_turn & is_betting(rows.decisions)],
        )
        after = generator.random(len(actions)) < asked_share
        before = generator.random(len(turns)) < asked_share * _BEFORE_PER_AFTER
        kinds += [
            Moments(actions[after], after_action=True),
            Moments(turns[before], after_action=False),
        ]
    held = np.concatenate([holding_numbers(each.rows.decisions["hole"]) for each in kinds])
    return np.concatenate(list(map(_features, kinds))), held.astype(np.int64)


def _features(moments: Moments) -> Array:
    """(rows, columns), of which the first 52 mark the visible cards."""
    decisions = moments.rows.decisions
    kinds, board = decisions["kind"], decisions["board"]
    is_action = (kinds != SHOW_MUCK) & moments.after_action
    action = np.where(is_action, kinds + np.maximum(decisions["size_bin"], 0), -1)
    # An empty place on the board takes the parts of the unknown card, which has none.
    ranks_and_suits = card_parts()[FIRST_CARD + np.minimum(board, DECK_SIZE)]
    columns = [
        moments.seen,
        np.arcsinh(moments.rows.public_history()),
        kinds[:, None] == SHOW_MUCK,
        action[:, None] == np.arange(BET_RAISE + SIZES),
        decisions["seat"][:, None] == np.arange(MAX_SEATS),
        ranks_and_suits[:, :3].sum(axis=1),
        ranks_and_suits[:, 3],
        ranks_and_suits[:, 4],
    ]
    return np.hstack(columns, dtype=np.float32)


@cache
def _holding_parts(device: torch.device) -> Tensor:
    """(parts, 1326): each holding's two cards, its cell of the chart and its pair of suits."""
    suits = np.sort(HOLDINGS % len(SUITS), axis=1) @ (len(SUITS), 1)
    parts = [
        np.eye(DECK_SIZE)[HOLDINGS].sum(axis=1),
        np.eye(GRID_SIDE**2)[grid_cells(HOLDINGS)],
        suits[:, None] == np.unique(suits),
    ]
    return torch.as_tensor(np.ascontiguousarray(np.hstack(parts).T, np.float32), device=device)
