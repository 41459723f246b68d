import json
from fractions import Fraction
from itertools import combinations

import eval7
import numpy as np
import pytest
from support import RULE_CASES
from support.exact_equity import showdown_equity
from support.oracles import eval7_cards

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.poker.cards import NO_CARD, UNKNOWN, mask_of, parse_cards
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.equity_table import find_board, find_holding, load_equity_table


def table_level(hole, board):
    boards, levels = load_equity_table()
    row, renaming = find_board(boards, mask_of(np.array([*board, NO_CARD])))
    return int(levels[row, find_holding(*hole, renaming)])


def eval7_equity(hole, board):
    """Against one random hand, by enumerating every runout and every rival."""
    own, shared = eval7_cards(hole), eval7_cards(board)
    deck = eval7_cards(set(range(52)) - {*hole, *board})
    shares = []
    for runout in combinations(deck, 5 - len(board)):
        final = [*shared, *runout]
        value = eval7.evaluate(own + final)
        rivals = combinations([card for card in deck if card not in runout], 2)
        shares.append(np.sign([value - eval7.evaluate([*rival, *final]) for rival in rivals]))
    return (np.mean(shares) + 1) / 2


@pytest.mark.parametrize("case", json.loads((RULE_CASES / "equity.json").read_text()))
def test_the_exact_oracle_gives_the_recorded_fractions(case):
    equity = showdown_equity(list(map(parse_cards, case["holes"])), parse_cards(case["board"]))
    assert equity == pytest.approx([float(Fraction(share)) for share in case["equity"]])


@pytest.mark.parametrize(("board_size", "samples"), [(5, 150), (4, 15), (3, 2)])
def test_the_table_is_eval7s_enumeration_rounded_to_a_byte(board_size, samples):
    generator = np.random.default_rng(board_size)
    for _ in range(samples):
        cards = generator.permutation(52).tolist()
        hole, board = cards[:2], cards[2 : 2 + board_size]
        assert abs(table_level(hole, board) - 255 * eval7_equity(hole, board)) <= 0.501


def test_the_table_has_every_board_once_and_known_preflop_equities():
    boards, levels = load_equity_table()
    assert len(boards) == 1 + 1755 + 16432 + 134459
    assert boards.nbytes + levels.nbytes < 300e6
    assert table_level(parse_cards("AsAd"), []) == round(255 * 0.85204)
    assert table_level(parse_cards("3s2d"), []) == round(255 * 0.32303)


@pytest.mark.parametrize(("hole", "board"), [("AhKh", "2h7h9c3d"), ("2c2d", "TsJhQdKc3c")])
def test_monte_carlo_equity_against_one_hand_matches_eval7(hole, board):
    hole, board = parse_cards(hole), parse_cards(board)
    padded = np.array([board + [NO_CARD] * (5 - len(board))])
    equity = monte_carlo_equity(np.array([hole]), padded, np.array([1]), 100_000, seed=0)
    assert equity[0] == pytest.approx(eval7_equity(hole, board), abs=0.005)


def test_monte_carlo_equity_against_three_hands_matches_rollouts_with_eval7():
    hole, board = parse_cards("Ah9d"), parse_cards("Ac7h7c")
    deck, generator = eval7_cards(set(range(52)) - {*hole, *board}), np.random.default_rng(0)
    shares = []
    for order in generator.permuted(np.tile(np.arange(len(deck)), (20000, 1)), axis=1):
        dealt = [deck[index] for index in order[:8]]
        final = eval7_cards(board) + dealt[6:]
        holes = eval7_cards(hole), dealt[:2], dealt[2:4], dealt[4:6]
        values = [eval7.evaluate(cards + final) for cards in holes]
        shares.append((values[0] == max(values)) / values.count(max(values)))
    padded = np.array([[*board, NO_CARD, NO_CARD]])
    equity = monte_carlo_equity(np.array([hole]), padded, np.array([3]), 100_000, seed=0)
    assert equity[0] == pytest.approx(np.mean(shares), abs=0.012)


def test_an_unknown_card_has_no_equity():
    with pytest.raises(InputError, match="known hole cards"):
        monte_carlo_equity(np.array([[0, UNKNOWN]]), np.full((1, 5), NO_CARD), np.array([1]), 1, 0)
