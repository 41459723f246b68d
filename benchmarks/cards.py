"""Evaluating hands, and Monte Carlo equity."""

import random

import eval7
import numpy as np
import pkrbot
import treys

from benchmarks.timing import rates, require, timed
from pokerbeliefs.poker.cards import BOARD_SIZE, CARD_NAMES, DECK_SIZE, NO_CARD
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.evaluator import evaluate_all


def dealt(count):
    decks = np.tile(np.arange(DECK_SIZE, dtype=np.uint8), (count, 1))
    return np.random.default_rng(count).permuted(decks, axis=1)[:, :7].copy()


def evaluation(count):
    cards, deck = dealt(count), [pkrbot.Card(name) for name in CARD_NAMES[:DECK_SIZE]]
    objects = [[deck[card] for card in hand] for hand in cards.tolist()]
    ours = timed(lambda: evaluate_all(cards), repeats=9)
    theirs = timed(lambda: list(map(pkrbot.evaluate, objects)), repeats=9)
    orders = (np.unique(each.answer, return_inverse=True)[1] for each in (ours, theirs))
    require(np.array_equal(*orders), "the order of hands")
    work = f"Evaluate {count:,} seven-card hands"
    return rates(work, count / ours.seconds, "pkrbot", count / theirs.seconds)


def eval7_equity(hand, rollouts, anything):
    cards = [eval7.Card(CARD_NAMES[card]) for card in hand]
    return eval7.py_hand_vs_range_monte_carlo(cards[:2], anything, cards[2:], rollouts)


def treys_equity(hand, rollouts, evaluator):
    known = [treys.Card.new(CARD_NAMES[card]) for card in hand]
    deck, total = [card for card in treys.Deck.GetFullDeck() if card not in known], 0
    for _ in range(rollouts):
        drawn = random.sample(deck, 2 + BOARD_SIZE + 2 - len(known))
        board = known[2:] + drawn[2:]
        total += np.sign(
            evaluator.evaluate(drawn[:2], board) - evaluator.evaluate(known[:2], board)
        )
    return (1 + total / rollouts) / 2


def equity(street, board_size, peer, rollouts, count=20):
    cards = dealt(count)
    cards[:, 2 + board_size :] = NO_CARD
    holes, boards, hands = cards[:, :2].copy(), cards[:, 2:].copy(), cards[:, : 2 + board_size]
    ours = timed(lambda: monte_carlo_equity(holes, boards, np.ones(count, int), rollouts, seed=0))
    if peer == "eval7":
        ranks = "23456789TJQKA"
        every = ["22+", *(f"{high}2+" for high in ranks[1:])]
        estimate, helper = eval7_equity, eval7.HandRange(",".join(every))
    else:
        estimate, helper = treys_equity, treys.Evaluator()
    theirs = timed(lambda: [estimate(hand, rollouts, helper) for hand in hands])
    require(np.allclose(ours.answer, theirs.answer, atol=4 / rollouts**0.5), f"equity {street}")
    work, total = f"Equity {street}, {rollouts:,} rollouts a hand", count * rollouts
    return rates(work, total / ours.seconds, peer, total / theirs.seconds)


def run(_scratch):
    yield from map(evaluation, (1000, 1_000_000))
    for street, board_size in {"before the flop": 0, "on the flop": 3, "on the river": 5}.items():
        yield equity(street, board_size, "eval7", 100_000)
    yield equity("on the flop", 3, "eval7", 1000)
    yield equity("on the flop", 3, "treys", 1000)
