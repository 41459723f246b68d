"""One hand from one seat, step by step: what the model makes of it, beside the truth."""

import warnings
from typing import Any

import numpy as np
from scipy.special import softmax

from pokerbeliefs.beliefs.observer import Observer, OnlyAModelWarning
from pokerbeliefs.beliefs.ranges import GRID_PRIOR, grid_cells
from pokerbeliefs.choosing import Players
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.writer import player_names
from pokerbeliefs.hands.replay import cards_are_known, replay
from pokerbeliefs.hands.showdown_cards import with_showdown_cards
from pokerbeliefs.hands.table_states import card_names, table_states
from pokerbeliefs.hands.viewers import natural_viewers
from pokerbeliefs.interpret.lens import look_through
from pokerbeliefs.model.encoding import encode, fits_context
from pokerbeliefs.model.stream import CausalModel, activations, read_all
from pokerbeliefs.model.vocabulary import BETTING
from pokerbeliefs.poker.agents import draw_styles
from pokerbeliefs.poker.cards import DECK_SIZE
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.evaluator import CATEGORIES
from pokerbeliefs.poker.events import BET_RAISE, DEAL_HOLE
from pokerbeliefs.poker.table import PREFLOP, RIVER, STREETS
from pokerbeliefs.probes.rows import betting_rows
from pokerbeliefs.probes.targets import hand_rank
from pokerbeliefs.studies.answers.moments import Moments
from pokerbeliefs.studies.hand_pages.page_probes import WIDEST_RATIO, PageProbes
from pokerbeliefs.studies.hand_pages.range_readings import range_readings

_ROLLOUTS = 100_000

Json = dict[str, Any]


def explain(
    model: CausalModel,
    probes: PageProbes,
    players: Players,
    hand: Hands,
    seat: int | None = None,
    events: int | None = None,
    can_be_asked: bool = False,
) -> Json:
    """The data of a hand page, with a step after each event from the deal on.

    If only the first `events` really happened, the next is a stand-in for the decision to come.
    `seat` counts from 0; by default it is the player with known cards who decides most often.
    `can_be_asked` says that the model learned to answer questions about hidden cards.
    """
    seats, rows = int(hand.players[0]), betting_rows({"page": with_showdown_cards(hand)})
    decisions = rows.decisions
    if not len(decisions):
        raise InputError("nobody has a decision in this hand")
    if seat is None:
        is_natural = natural_viewers(hand)[0, decisions["seat"]]
        seat = int(np.bincount(decisions["seat"], 0.001 + is_natural).argmax())
    if seat >= seats:
        raise InputError(f"the hand has no p{seat + 1}")
    with warnings.catch_warnings(action="ignore", category=OnlyAModelWarning):
        beliefs = Observer(hand, draw_styles(players.agents)).watch(0, seat)

    rows = rows.seen_from(np.full(len(rows), seat))
    _, due, outputs = read_all(model, rows.points())
    after = activations(model, rows.points(after_action=True))
    lens = np.exp(look_through(model, probes.maps["lens"], due)[..., BETTING])
    steps = table_states(hand, events)
    own = _own_readings(probes, due, decisions, seat)
    for row, decision in enumerate(decisions):
        event = int(decision["event"])
        steps[event - 1]["next"] = {
            "seat": int(decision["seat"]),
            "free": bool(decision["to_call"] == 0),
            "opens": bool(decision["highest_bet"] == 0),
            "taken": int(decision["kind"]) if event < len(steps) else None,
            "model": _rounded(np.exp(outputs[row, BETTING])),
            "observer": _rounded(beliefs.kinds[event]),
            "lens": _rounded(lens[:, row]),
            "own": own.get(row),
        }

    holes = replay(hand).outcomes["holes"][0, :seats]
    asked = model if can_be_asked and (holes[seat] < DECK_SIZE).all() else None
    for after_action, layers in ((False, due), (True, after)):
        moments = Moments(rows, after_action)
        for event, name, reading in range_readings(asked, probes, beliefs, moments, layers):
            if event < len(steps):
                steps[event][name] = reading

    return {
        "seat": seat,
        "names": player_names(hand, 0),
        "holes": [card_names(hole) for hole in holes],
        "cells": [int(grid_cells(hole)) if (hole < DECK_SIZE).all() else None for hole in holes],
        "simulated": players.are_simulated,
        "observer": str(players),
        "layers": probes.layers,
        "widest_ratio": WIDEST_RATIO,
        "random_hand": _rounded(GRID_PRIOR, 7),
        "has_answers": asked is not None,
        "steps": steps[np.count_nonzero(hand.events["kind"] == DEAL_HOLE) - 1 :],
    }


def hands_with_river_bets(hands: Hands, count: int, context: int) -> list[Hands]:
    """The first few, whatever the model makes of them."""
    decisions = replay(hands).decisions
    late = decisions["hand"][(decisions["street"] == RIVER) & (decisions["kind"] == BET_RAISE)]
    fitting = np.flatnonzero(fits_context(encode(hands).sequences, context))
    return [hands[hand : hand + 1] for hand in np.intersect1d(late, fitting)[:count]]


def _own_readings(
    probes: PageProbes, layers: Array, decisions: Array, seat: int
) -> dict[int, Json]:
    """True and decoded equity and rank, by the rows of the seat's own decisions."""
    readings = {}
    for row in np.flatnonzero((decisions["seat"] == seat) & cards_are_known(decisions)).tolist():
        decision, stream = decisions[[row]], layers[:, [row]]
        early = decision["street"][0] == PREFLOP
        cards = decision["hole"], decision["board"], decision["opponents"]
        decoded = probes.read("equity_preflop" if early else "equity_postflop", stream)
        readings[row] = {
            "street": STREETS[decision["street"][0]],
            "equity": _rounded(monte_carlo_equity(*cards, _ROLLOUTS, seed=0)[0]),
            "decoded_equity": _rounded(decoded[0, 0].clip(0, 1)),
        }
        if not early:
            probabilities = softmax(probes.read("hand_rank_9", stream)[0])
            readings[row] |= {
                "rank": CATEGORIES[hand_rank(decision)[0]],
                "decoded_rank": CATEGORIES[probabilities.argmax()],
                "decoded_rank_chance": _rounded(probabilities.max()),
            }
    return readings


def _rounded(values: Array, digits: int = 4) -> Any:
    return np.round(np.asarray(values, float), digits).tolist()
