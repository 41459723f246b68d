"""The default agents: each action is a smooth function of own equity, the situation and a style.

They are myopic: they plan nothing, and make nothing of what the others have done before.
"""

import math

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import inlined_kernel, kernel
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.poker.equity_table import TOP_LEVEL
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.poker.policies.interface import Policy, Turns
from pokerbeliefs.poker.settings import AgentSettings, TraitRanges
from pokerbeliefs.poker.situation import SIZES, is_on_menu, pot_fraction, size_total
from pokerbeliefs.poker.table import PREFLOP

STYLE = np.dtype([(trait, "f8") for trait in TraitRanges.model_fields])

# Equity against n hands is taken as equity against one to the power n ** this.
_CROWD_EXPONENT = 0.75
# Equities lie closer together before the flop, so differences there count for more.
_PREFLOP_STRETCH = 2.0
# Every legal action keeps some probability, so no hand is impossible under the policy.
_TREMBLE = 0.002

# The bars that strength must clear, in its own units: before the flop, then after it.
_CALL_BAR = (0.0, 0.45)
_RAISE_BAR = (0.5, 1.0)
_CALL_BAR_PER_RAISE = (0.3, 0.2)
_RAISE_BAR_PER_RAISE = (1.6, 1.6)
_CALL_BAR_PER_PRICE = 3.0
_USUAL_PRICE = 0.3
_BAR_PER_DOUBLED_POT = 0.08
_BAR_PER_OPPONENT_BEHIND = 0.06

_LOG_SIZE_PER_STRENGTH = 0.15
_LOG_SIZE_SPREAD = 0.35


class Myopic(Policy):
    sees_only_levels = True

    def styles(self, settings: AgentSettings) -> Array:
        """Each trait is uniform over its range."""
        generator = np.random.default_rng(seed_sequence(settings.seed, "styles"))
        styles = np.zeros(settings.styles, STYLE)
        for trait, (low, high) in settings.traits:
            styles[trait] = generator.uniform(low, high, settings.styles)
        return styles

    def kinds(self, turns: Turns) -> Array:
        return _kinds(turns.situations, turns.levels, turns.styles)

    def sizes(self, turns: Turns) -> Array:
        return _sizes(turns.situations, turns.levels, turns.styles)


@kernel
def _kinds(situations: Array, levels: Array, styles: Array) -> Array:
    kinds = np.empty((len(situations), levels.shape[1], styles.shape[1], BETTING_KINDS))
    for turn, situation in enumerate(situations):
        for holding in range(levels.shape[1]):
            strength = strength_of(levels[turn, holding], situation)
            for style in range(styles.shape[1]):
                probabilities = kind_probabilities(strength, situation, styles[turn, style])
                for kind in range(BETTING_KINDS):
                    kinds[turn, holding, style, kind] = probabilities[kind]
    return kinds


@kernel
def _sizes(situations: Array, levels: Array, styles: Array) -> Array:
    sizes = np.empty((len(situations), levels.shape[1], styles.shape[1], SIZES))
    menu = np.empty(SIZES)
    for turn, situation in enumerate(situations):
        size_menu(situation, menu)
        for holding in range(levels.shape[1]):
            strength = strength_of(levels[turn, holding], situation)
            for style in range(styles.shape[1]):
                out = sizes[turn, holding, style]
                size_probabilities(strength, situation, styles[turn, style], menu, out)
    return sizes


@kernel
def strength_of(level: int, situation: Record) -> float:
    """The log-odds by which own equity exceeds an even share. `level` is from the equity table."""
    against_one = (level + 0.5) / (TOP_LEVEL + 1)
    equity = against_one ** (float(situation.opponents) ** _CROWD_EXPONENT)
    edge = math.log(situation.opponents * equity / (1 - equity))
    return edge * _PREFLOP_STRETCH if situation.street == PREFLOP else edge


@inlined_kernel
def kind_probabilities(
    strength: float, situation: Record, style: Record
) -> tuple[float, float, float]:
    """The chances of fold, check or call, and bet or raise. Nobody folds when checking is free."""
    stage = int(situation.street != PREFLOP)
    caution = (
        _BAR_PER_DOUBLED_POT * math.log2(situation.pot / situation.min_bet)
        + _BAR_PER_OPPONENT_BEHIND * situation.behind
    )
    raises = folds = 0.0
    if situation.may_raise:
        bar = _RAISE_BAR[stage] + _RAISE_BAR_PER_RAISE[stage] * situation.raises + caution
        bar -= style.raise_propensity + style.continuation * situation.is_aggressor
        for_value = _logistic(style.tightness * (strength - bar))
        as_bluff = style.bluff_frequency / (situation.opponents * (1 + situation.raises) ** 2)
        raises = _tremble(for_value + (1 - for_value) * as_bluff)
    if situation.to_call > 0:
        price = situation.to_call / (situation.pot + situation.to_call)
        bar = _CALL_BAR[stage] + _CALL_BAR_PER_RAISE[stage] * situation.raises + caution
        bar += _CALL_BAR_PER_PRICE * (price - _USUAL_PRICE) - style.call_willingness
        folds = (1 - raises) * _tremble(_logistic(style.tightness * (bar - strength)))
    return folds, 1 - folds - raises, raises


@kernel
def size_menu(situation: Record, menu: Array) -> None:
    """Write the log of each size's pot fraction (SIZES,), or NaN if it cannot be played here."""
    for size in range(SIZES):
        fraction = pot_fraction(situation, size_total(situation, size))
        menu[size] = math.log(fraction) if is_on_menu(situation, size) else math.nan


@inlined_kernel
def size_probabilities(
    strength: float, situation: Record, style: Record, menu: Array, out: Array
) -> None:
    """Write the chance of each size (SIZES,), given a bet or raise. Stronger hands bet more."""
    scale = style.raise_scale if situation.highest_bet > 0 else style.bet_scale
    preferred = math.log(scale) + _LOG_SIZE_PER_STRENGTH * max(strength, 0.0)
    total = 0.0
    for size in range(SIZES):
        miss = (menu[size] - preferred) / _LOG_SIZE_SPREAD
        out[size] = 0.0 if math.isnan(miss) else math.exp(-0.5 * miss * miss) + _TREMBLE
        total += out[size]
    for size in range(SIZES):
        out[size] /= total


@kernel
def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@kernel
def _tremble(probability: float) -> float:
    return _TREMBLE + (1 - 2 * _TREMBLE) * probability
