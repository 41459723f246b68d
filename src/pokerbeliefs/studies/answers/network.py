"""The model's rival at naming hidden cards: an MLP on the public history and the visible cards.

It is given two things that the model must learn: that a visible card cannot be held, and that a
holding's logit is a sum over its cards, its kind of starting hand and its suits.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pokerbeliefs.beliefs.ranges import GRID_SIDE, grid_cells, holding_numbers
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import is_betting
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.vocabulary import FIRST_CARD, card_parts
from pokerbeliefs.poker.cards import DECK_SIZE, SUITS
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import BET_RAISE, MAX_SEATS, SHOW_MUCK
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.poker.situation import SIZES
from pokerbeliefs.probes.one_pass import learn_in_one_pass, new_mlp
from pokerbeliefs.probes.rows import decision_rows
from pokerbeliefs.studies.answers.moments import Moments, opponents_actions, opponents_shows
from pokerbeliefs.studies.answers.settings import AnswerNetworkSettings

_HANDS_FOR_SCALING = 2000
_BEFORE_PER_AFTER = 0.15
"""It is also asked before an action, which the test of updates needs, but less often."""
_RULED_OUT = -25.0
"""Added to a visible card's logit. Much lower, and the softmax would meet slow denormals."""


class AnswerNetwork(nn.Module):
    def __init__(self, game: GameSettings, settings: AnswerNetworkSettings) -> None:
        super().__init__()
        rows = decision_rows({"fit": simulate(game, _HANDS_FOR_SCALING, seed=0)})
        sample = _features(Moments(opponents_actions(rows.from_random_seats(0)), after_action=True))
        self.mean, self.spread = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.5)
        self.parts = torch.as_tensor(_holding_parts())
        self.mlp = new_mlp(len(self.mean), settings, len(self.parts))

    def forward(self, features: Tensor) -> Tensor:
        """Logits (rows, 1326)."""
        of_parts = self.mlp((features - self.mean) / self.spread)
        of_parts[:, :DECK_SIZE] += _RULED_OUT * features[:, :DECK_SIZE]
        return of_parts @ self.parts

    @torch.no_grad()
    def answers(self, moments: Moments) -> Array:
        return self(_features(moments)).log_softmax(dim=1).numpy()


def fit_answer_network(
    game: GameSettings, hands: int, seed: int, settings: AnswerNetworkSettings, is_asked: bool
) -> AnswerNetwork:
    """It learns the cards that the model could: those shown, and if `is_asked` the hidden ones."""
    torch.manual_seed(seed)
    network = AnswerNetwork(game, settings)
    generator = np.random.default_rng(seed_sequence(seed, "the rival's questions"))

    def examples(chunk: Hands) -> tuple[Tensor, Tensor]:
        rows = decision_rows({"fit": chunk})
        rows = rows.seen_from(generator.integers(chunk.players)[rows.decisions["hand"]])
        kinds = [Moments(opponents_shows(rows), after_action=False)]
        if is_asked:
            # Folds count among the turns: to leave them out would foretell the action.
            actions, turns = (
                opponents_actions(rows),
                rows[~rows.at_own_turn & is_betting(rows.decisions)],
            )
            after = generator.random(len(actions)) < settings.asked_share
            before = generator.random(len(turns)) < settings.asked_share * _BEFORE_PER_AFTER
            kinds += [
                Moments(actions[after], after_action=True),
                Moments(turns[before], after_action=False),
            ]
        held = np.concatenate([holding_numbers(each.rows.decisions["hole"]) for each in kinds])
        return torch.cat(list(map(_features, kinds))), torch.as_tensor(held)

    key = f"{is_asked} {code_fingerprint(Path(__file__))}"
    learn_in_one_pass(network, examples, game, hands, seed, settings, key)
    return network


def _features(moments: Moments) -> Tensor:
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
        kinds == SHOW_MUCK,
        action[:, None] == np.arange(BET_RAISE + SIZES),
        decisions["seat"][:, None] == np.arange(MAX_SEATS),
        ranks_and_suits[:, :3].sum(axis=1),
        ranks_and_suits[:, 3],
        ranks_and_suits[:, 4],
    ]
    return torch.as_tensor(np.column_stack(columns), dtype=torch.float32)


def _holding_parts() -> Array:
    """(parts, 1326): each holding's two cards, its cell of the chart and its pair of suits."""
    suits = np.sort(HOLDINGS % len(SUITS), axis=1) @ (len(SUITS), 1)
    parts = [
        np.eye(DECK_SIZE)[HOLDINGS].sum(axis=1),
        np.eye(GRID_SIDE**2)[grid_cells(HOLDINGS)],
        suits[:, None] == np.unique(suits),
    ]
    return np.ascontiguousarray(np.hstack(parts).T, np.float32)
