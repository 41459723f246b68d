"""A target's rows as cases for an edit, with what an ideal predictor would say at each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.tilting import predict_elsewhere, tilted_beliefs
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.probabilities import log_probabilities
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.core.trees import TreeRegressor
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.public_features import present_state
from pokerbeliefs.model.encoding import hole_positions
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import FIRST_CARD
from pokerbeliefs.poker.cards import HOLE_SIZE, NO_CARD, UNKNOWN
from pokerbeliefs.poker.events import MAX_SEATS
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.settings import CaseSettings
from pokerbeliefs.probes.targets import Target


class Counterfactual(NamedTuple):
    """The same decisions with another value of the concept."""

    concept: Array
    ideal: Array
    inputs: Sequences | None
    """The tokens that would say so, if any can."""


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays have `cases` first. Each case is read at the seat token of the player to act."""

    rows: Rows
    concept: Array
    """The target's labels."""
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
    interchanged: Callable[[Array, Array], Array]
    """For some cases and a source case for each: `ideal`, with the source's cards or range."""

    @cached_property
    def public_part(self) -> Array:
        """What boosted trees tell of the concept from `public`."""
        parts = map(self.rows.of, ("fit", "validation"))
        return TreeRegressor(*((self.public[w], self.concept[w]) for w in parts)).predict(
            self.public
        )


def cases_of(
    target: Target,
    settings: CaseSettings,
    own: Callable[[], tuple[Rows, Array]],
    observed: Callable[[], Rows],
) -> Cases:
    """From the arguments of `card_cases` or those of `range_cases`, whichever the target needs."""
    if (target.turn == "opponent") != target.is_of_posterior or len(target.classes or ()) > 2:
        cases = None
    elif target.is_of_posterior:
        cases = range_cases(observed(), target, settings)
    else:
        cases = card_cases(*own(), target, settings)
    if cases is None or cases.concept.ndim > 1:
        raise InputError(
            "edits.targets: an edit needs a number or two classes, either of the viewer's own"
            " cards at its turn, or of the posterior at an opponent's"
        )
    return cases


def card_cases(every: Rows, baseline_logs: Array, target: Target, settings: CaseSettings) -> Cases:
    """Players' own decisions. `baseline_logs` is the `public_history` baseline on the test hands.

    The counterfactual is the same play with two other hole cards.
    """
    chosen = every.sample(target.eligible(every), dict(settings.rows), settings.seed)
    rows, population = every[chosen], every.population()

    def ideal(dealt: Array, which: Array, sources: Array | None = None) -> Array:
        needed = np.isin(dealt["hand"], dealt["hand"][which])
        places, supposed = np.cumsum(needed)[which] - 1, None
        if sources is not None:
            supposed = dealt[needed]
            supposed[places] = dealt[sources]
        return predict_from_cards(dealt[needed], population, supposed)[places]

    def counterfactual(which: Array, _tilt: float) -> Counterfactual:
        history = every.history.copy()
        history[every.index] = dealt = with_other_holes(every.decisions, settings.seed)
        other = replace(rows[which], history=history)
        cards = hole_positions(other.viewers), FIRST_CARD + other.decisions["hole"]
        inputs = other.inputs().with_tokens(*cards)
        concept = target.labels(other, settings).astype(float)
        return Counterfactual(concept, ideal(dealt, chosen[which]), inputs)

    return Cases(
        rows,
        concept=target.labels(rows, settings).astype(float),
        public=rows.public_history(),
        ideal=ideal(every.decisions, chosen),
        gap="card_gap",
        baseline=lambda which: baseline_logs[rows.places[which]],
        counterfactual=counterfactual,
        interchanged=lambda which, sources: ideal(every.decisions, chosen[which], chosen[sources]),
    )


def range_cases(observed: Rows, target: Target, settings: CaseSettings) -> Cases:
    """Opponents' decisions, from rows with summaries. The counterfactual is a tilted range."""
    rows = observed[observed.sample(target.eligible(observed), dict(settings.rows), settings.seed)]
    draws = np.random.default_rng(seed_sequence(settings.seed, "tilts")).uniform(-1, 1, len(rows))

    def counterfactual(which: Array, tilt: float) -> Counterfactual:
        some, observer = rows[which], Observer(rows.hands, rows.population())
        ranges, ideal = tilted_beliefs(observer, some.decisions, some.viewers, tilt * draws[which])
        tilted = some.posterior(settings).with_ranges(ranges, some.decisions["board"])
        return Counterfactual(target.labels(some, settings, tilted).astype(float), ideal, None)

    def interchanged(which: Array, sources: Array) -> Array:
        observer, believed = Observer(rows.hands, rows.population()), rows[sources]
        situations = rows.decisions[which]
        return predict_elsewhere(observer, believed.decisions, believed.viewers, situations)

    return Cases(
        rows,
        concept=target.labels(rows, settings).astype(float),
        public=present_state(rows.decisions),
        ideal=rows.observed.kinds,
        gap="belief_gap",
        baseline=lambda which: log_probabilities(rows.observed.kinds_from_prior[which]),
        counterfactual=counterfactual,
        interchanged=interchanged,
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
