"""What probes read and edits change. A target gives each row a class, a number or a vector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pokerbeliefs.beliefs.belief import Belief, prior_belief
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.user_code import run_and_take
from pokerbeliefs.hands.hands import NO_STYLE
from pokerbeliefs.hands.replay import cards_are_known, is_betting, replay
from pokerbeliefs.model.vocabulary import ACTION_NAMES
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.poker.evaluator import CATEGORIES, TRIPS, category_of, evaluate_all
from pokerbeliefs.poker.table import PREFLOP
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.settings import LabelSettings, split_target
from pokerbeliefs.probes.sites import PaperInput

_BELIEF_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Target:
    label: Callable[..., Array]
    """From `DECISION` records and settings to indices into `classes`, numbers or vectors."""
    applies: Callable[[Array], Array]
    """Which `DECISION` records have a label. Those with unknown cards are never offered."""
    classes: tuple[str, ...] | None = None
    paper_input: PaperInput = "cards"
    """What the model reads at the `paper` site."""
    turn: Literal["own", "opponent"] = "own"
    """Whether the viewer is to act, or an opponent who has acted before."""
    uses: Sequence[Literal["history", "posterior"]] = ()
    """Further arguments of `label`: each row's earlier `DECISION` records, and a `Belief`."""

    def __post_init__(self) -> None:
        if self.turn not in ("own", "opponent") or set(self.uses) - {"history", "posterior"}:
            raise InputError(
                "a target's turn is own or opponent; it uses a list of history, posterior"
            )

    @property
    def is_of_posterior(self) -> bool:
        return "posterior" in self.uses

    def eligible(self, rows: Rows) -> Array:
        offered = rows.at_own_turn if self.turn == "own" else ~rows.at_own_turn & rows.has_acted
        offered &= cards_are_known(rows.decisions)
        if self.is_of_posterior:  # Only our agents' hands have a true one.
            is_simulated = rows.hands.styles[rows.decisions["hand"], 0] != NO_STYLE
            offered &= is_simulated & is_betting(rows.decisions)
        offered[offered] = self.applies(rows.decisions[offered])
        return offered

    def labels(self, rows: Rows, settings: LabelSettings, belief: Belief | None = None) -> Array:
        """With the observer's posterior, unless another `belief` is given."""
        if self.is_of_posterior and belief is None:
            return self._in_parts(rows, settings, lambda part: part.posterior(settings))
        extras: dict[str, Any] = {"posterior": belief} if self.is_of_posterior else {}
        if "history" in self.uses:
            extras["history"] = rows.earlier_decisions()
        labels = np.asarray(self.label(rows.decisions, settings, **extras), float)
        is_shaped = labels.shape[:1] == (len(rows),) and labels.ndim <= 1 + (self.classes is None)
        if not is_shaped or not np.isfinite(labels).all():
            raise InputError("a target's label must give one finite number, or vector, a decision")
        if self.classes is not None and not np.isin(labels, range(len(self.classes))).all():
            raise InputError(f"a target's labels must be indices into {self.classes}")
        return labels if self.classes is None else labels.astype(int)

    def prior_labels(self, rows: Rows, settings: LabelSettings) -> Array | None:
        """For a target of the posterior: what an observer that never updates would say."""
        if not self.is_of_posterior:
            return None
        holes = replay(rows.hands).outcomes["holes"]

        def prior(part: Rows) -> Belief:
            seen = part.decisions, part.viewers, holes[part.decisions["hand"], part.viewers]
            return prior_belief(*seen, rows.population(), settings.rollouts, settings.seed)

        return self._in_parts(rows, settings, prior)

    def _in_parts(
        self, rows: Rows, settings: LabelSettings, believe: Callable[[Rows], Belief]
    ) -> Array:
        """Whole ranges are large, so few are held at a time."""
        parts = [
            rows[at : at + _BELIEF_ROWS_AT_ONCE] for at in range(0, len(rows), _BELIEF_ROWS_AT_ONCE)
        ]
        labels = [self.labels(part, settings, believe(part)) for part in parts]
        return np.concatenate(labels) if labels else np.zeros(0, int)


def hand_rank(decisions: Array, _settings: LabelSettings | None = None) -> Array:
    return category_of(evaluate_all(np.hstack([decisions["hole"], decisions["board"]])))


def equity(decisions: Array, settings: LabelSettings) -> Array:
    cards = decisions["hole"], decisions["board"]
    return monte_carlo_equity(*cards, decisions["opponents"], settings.rollouts, settings.seed)


def preflop(decisions: Array) -> Array:
    return is_betting(decisions) & (decisions["street"] == PREFLOP)


def postflop(decisions: Array) -> Array:
    return is_betting(decisions) & (decisions["street"] > PREFLOP)


def _of_posterior(
    read: Callable[[Belief], Array], turn: Literal["own", "opponent"] = "opponent"
) -> Target:
    return Target(lambda *_, posterior: read(posterior), is_betting, turn=turn, uses=["posterior"])


def _centred_log(probabilities: Array) -> Array:
    logs = np.log(probabilities)
    return logs - logs.mean(axis=1, keepdims=True)


TARGETS: dict[str, Target] = {
    "hand_rank_4": Target(
        hand_rank, lambda rows: postflop(rows) & (hand_rank(rows) <= TRIPS), CATEGORIES[: TRIPS + 1]
    ),
    "hand_rank_9": Target(hand_rank, postflop, CATEGORIES),
    "action": Target(
        lambda rows, _: rows["kind"], lambda rows: np.ones(len(rows), bool), ACTION_NAMES, "gapped"
    ),
    "equity": Target(equity, is_betting, paper_input="hand"),
    "equity_preflop": Target(equity, preflop, paper_input="hand"),
    "equity_postflop": Target(equity, postflop, paper_input="hand"),
    "range_strength": _of_posterior(lambda belief: belief.strength),
    "range_log_odds": _of_posterior(lambda belief: _centred_log(belief.classes)),
    "range_classes": _of_posterior(lambda belief: belief.classes),
    "range_169": _of_posterior(lambda belief: belief.grid),
    "style": _of_posterior(lambda belief: belief.traits),
    "equity_vs_ranges": _of_posterior(lambda belief: belief.equity_vs_ranges, turn="own"),
}


def find_target(entry: str) -> Target:
    """A built-in target by name, or the user's own from `FILE.py:NAME`."""
    file, name = split_target(entry)
    target = TARGETS.get(name) if file is None else run_and_take(file, name)
    if not isinstance(target, Target):
        raise InputError(f"{entry} does not name a Target")
    return target
