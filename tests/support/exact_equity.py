"""Equity by enumeration, to hold the rollouts to."""

from itertools import chain, combinations

import numpy as np

from pokerbeliefs.poker.cards import BOARD_SIZE, DECK_SIZE
from pokerbeliefs.poker.evaluator import evaluate_all


def showdown_equity(holes, board):
    """Each known holding's exact equity (players,) against the others, over every runout."""
    dealt = [*chain(*holes), *board]
    deck = [card for card in range(DECK_SIZE) if card not in dealt]
    boards = np.array([(*board, *rest) for rest in combinations(deck, BOARD_SIZE - len(board))])
    values = np.stack(
        [evaluate_all(np.hstack([np.tile(hole, (len(boards), 1)), boards])) for hole in holes]
    )
    wins = values == values.max(axis=0)
    return (wins / wins.sum(axis=0)).mean(axis=1)
