"""Decisions at which a concept is edited, with what an ideal predictor would say there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokerbeliefs.beliefs.decoding import belief_rows
from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.tilting import tilted_beliefs
from pokerbeliefs.beliefs.watched import Watched
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.chances import log_probabilities
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.core.trees import TreeRegressor
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.interpret.settings import CaseSettings
from pokerbeliefs.model.encoding import hole_positions, prefixes_in_view
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import FIRST_CARD
from pokerbeliefs.poker.cards import HOLE_SIZE, NO_CARD, UNKNOWN
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.events import MAX_SEATS
from pokerbeliefs.probes.betting import Betting
from pokerbeliefs.probes.targets import TARGETS


class Counterfactual(NamedTuple):
    """The same decisions with another value of the concept."""

    concept: Array
    ideal: Array
    inputs: Sequences | None
    """The tokens that would say so, if any can."""


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays have `cases` first. Each case is read at the seat token of the player to act."""

    betting: Betting
    rows: Array
    """Into `betting.decisions`."""
    viewers: Array
    concept: Array
    public: Array
    """Columns of what may be confused with the concept."""
    ideal: Array
    """(cases, BETTING_KINDS) the best prediction of the action from what the viewer sees."""
    gap: str
    """`card_gap` or `belief_gap`."""
    baseline: Callable[[Array], Array]
    """For test cases, the log probabilities of the predictor that closes none of the gap."""
    counterfactual: Callable[[Array, float], Counterfactual]
    """For some cases, and the largest tilt of a range."""

    def of(self, split: str) -> Array:
        return np.flatnonzero(self.betting.splits[self.rows] == split)

    def bootstrap(self, which: Array) -> Bootstrap:
        return Bootstrap(self.decisions["hand"][which])

    @cached_property
    def decisions(self) -> Array:
        return self.betting.decisions[self.rows]

    @cached_property
    def inputs(self) -> Sequences:
        return prefixes_in_view(self.betting.encoding, self.decisions, self.viewers)

    @cached_property
    def public_part(self) -> Array:
        """What boosted trees tell of the concept from `public`."""
        labelled = ((self.public[w], self.concept[w]) for w in map(self.of, ("fit", "validation")))
        return TreeRegressor(*labelled).predict(self.public)


def equity_cases(
    betting: Betting, target: str, population: Array, blind: Array, settings: CaseSettings
) -> Cases:
    """Players' own decisions. `blind` is the `action_counts` baseline on the test hands.

    The counterfactual is the same play with two other hole cards.
    """
    decisions = betting.decisions
    rows = betting.sample(TARGETS[target].applies(decisions), dict(settings.rows), settings.seed)

    def equity(chosen: Array) -> Array:
        cards = chosen["hole"], chosen["board"]
        return monte_carlo_equity(*cards, chosen["opponents"], settings.rollouts, settings.seed)

    def ideal(dealt: Array, which: Array) -> Array:
        needed = np.isin(dealt["hand"], dealt["hand"][which])
        return predict_from_cards(dealt[needed], population)[np.cumsum(needed)[which] - 1]

    def counterfactual(which: Array, _tilt: float) -> Counterfactual:
        dealt = with_other_holes(decisions, settings.seed)
        chosen = dealt[rows[which]]
        cards = hole_positions(chosen["seat"]), FIRST_CARD + chosen["hole"]
        inputs = cases.inputs[which].with_tokens(*cards)
        return Counterfactual(equity(chosen), ideal(dealt, rows[which]), inputs)

    cases = Cases(
        betting,
        rows,
        viewers=decisions["seat"][rows],
        concept=equity(decisions[rows]),
        public=public_history(decisions, rows),
        ideal=ideal(decisions, rows),
        gap="card_gap",
        baseline=lambda which: blind[betting.places[rows[which]]],
        counterfactual=counterfactual,
    )
    return cases


def range_cases(watched: Watched, population: Array, settings: CaseSettings) -> Cases:
    """Decisions of opponents who have acted. The counterfactual is a tilted range."""
    eligible = np.isin(np.arange(len(watched.decisions)), belief_rows(watched, "range_strength"))
    rows = watched.sample(eligible, dict(settings.rows), settings.seed)
    beliefs = watched.summaries[rows]
    draws = np.random.default_rng(seed_sequence(settings.seed, "tilts")).uniform(-1, 1, len(rows))

    def counterfactual(which: Array, tilt: float) -> Counterfactual:
        seen = watched.decisions[rows[which]], beliefs.viewer[which], tilt * draws[which]
        return Counterfactual(*tilted_beliefs(Observer(watched.hands, population), *seen), None)

    return Cases(
        watched,
        rows,
        viewers=beliefs.viewer,
        concept=beliefs.strength.astype(float),
        public=watched.present_state(rows),
        ideal=beliefs.kinds,
        gap="belief_gap",
        baseline=lambda which: log_probabilities(beliefs.kinds_from_prior[which]),
        counterfactual=counterfactual,
    )


def with_other_holes(decisions: Array, seed: int) -> Array:
    """The decisions, with each player dealt two random cards that never reach the board.

    No player sees another's cards while betting, so two may hold the same card.
    """
    players, player_of = np.unique(
        decisions["hand"] * MAX_SEATS + decisions["seat"], return_inverse=True
    )
    generator = np.random.default_rng(seed_sequence(seed, "other holes"))
    order = generator.random((len(players), NO_CARD + 1), np.float32)
    order[:, UNKNOWN:] = order[player_of[:, None], decisions["board"]] = np.inf
    dealt = decisions.copy()
    dealt["hole"] = order.argsort(axis=1)[player_of, :HOLE_SIZE]
    return dealt
