"""The default agents: each action is a smooth function of own equity, the situation and a style.

They are myopic: they plan nothing, and make nothing of what the others have done before.
"""

import math

import numpy as np

from pokerbeliefs.core.arrays import Array, Record
from pokerbeliefs.core.kernel import kernel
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

    # The exponentials are left to numpy, which takes many at a time.
    def kinds(self, turns: Turns) -> Array:
        exponents, bluffs = _odds_against(turns.situations, turns.levels, turns.styles)
        with np.errstate(over="ignore"):
            against_raise, against_fold = np.exp(exponents, out=exponents)
        return _kinds(turns.situations, against_raise, against_fold, bluffs)

    def sizes(self, turns: Turns) -> Array:
        weights = _size_exponents(turns.situations, turns.levels, turns.styles)
        weights = np.exp(weights, out=weights)
        weights += _TREMBLE
        return weights


@kernel
def strength_of(level: int, situation: Record) -> float:
    """The log-odds by which own equity exceeds an even share. `level` is from the equity table."""
    against_one = (level + 0.5) / (TOP_LEVEL + 1)
    equity = against_one ** (float(situation.opponents) ** _CROWD_EXPONENT)
    edge = math.log(situation.opponents * equity / (1 - equity))
    return edge * _PREFLOP_STRETCH if situation.street == PREFLOP else edge


@kernel
def _odds_against(situations: Array, levels: Array, styles: Array) -> tuple[Array, Array]:
    """The log-odds (2, turns, holdings, styles) against raising for value, and against folding.

    Also the chances (turns, styles) of a bluff.
    """
    turns, holdings, count = len(situations), levels.shape[1], styles.shape[1]
    log_odds, bluffs = np.empty((2, turns, holdings, count)), np.empty((turns, count))
    tightness, to_raise, to_call = np.empty(count), np.empty(count), np.empty(count)
    for turn, situation in enumerate(situations):
        raise_bar, call_bar = _bars(situation)
        for each in range(count):
            style = styles[turn, each]
            eagerness = style.raise_propensity + style.continuation * situation.is_aggressor
            to_raise[each], to_call[each] = raise_bar - eagerness, call_bar - style.call_willingness
            tightness[each] = style.tightness
            crowd = situation.opponents * (1 + situation.raises) ** 2
            bluffs[turn, each] = style.bluff_frequency / crowd
        for holding in range(holdings):
            strength = strength_of(levels[turn, holding], situation)
            for each in range(count):
                log_odds[0, turn, holding, each] = tightness[each] * (to_raise[each] - strength)
            for each in range(count):
                log_odds[1, turn, holding, each] = tightness[each] * (strength - to_call[each])
    return log_odds, bluffs


@kernel
def _bars(situation: Record) -> tuple[float, float]:
    """The strength that it takes to bet or raise, and to call, before a style lowers them."""
    stage = int(situation.street != PREFLOP)
    caution = (
        _BAR_PER_DOUBLED_POT * math.log2(situation.pot / situation.min_bet)
        + _BAR_PER_OPPONENT_BEHIND * situation.behind
    )
    price = situation.to_call / (situation.pot + situation.to_call)
    to_raise = _RAISE_BAR[stage] + _RAISE_BAR_PER_RAISE[stage] * situation.raises + caution
    to_call = _CALL_BAR[stage] + _CALL_BAR_PER_RAISE[stage] * situation.raises + caution
    return to_raise, to_call + _CALL_BAR_PER_PRICE * (price - _USUAL_PRICE)


@kernel
def _kinds(situations: Array, against_raise: Array, against_fold: Array, bluffs: Array) -> Array:
    """The chances of fold, check or call, and bet or raise. Nobody folds when checking is free."""
    turns, holdings, styles = against_raise.shape
    kinds = np.empty((turns, holdings, styles * BETTING_KINDS))
    for turn, situation in enumerate(situations):
        may_raise, may_fold = 1.0 * situation.may_raise, 1.0 * (situation.to_call > 0)
        for holding in range(holdings):
            for style in range(styles):
                for_value = 1 / (1 + against_raise[turn, holding, style])
                raises = may_raise * _tremble(for_value + (1 - for_value) * bluffs[turn, style])
                gives_up = _tremble(1 / (1 + against_fold[turn, holding, style]))
                folds, first = may_fold * (1 - raises) * gives_up, np.uint64(BETTING_KINDS * style)
                for kind, chance in enumerate((folds, 1 - folds - raises, raises)):
                    kinds[turn, holding, first + np.uint64(kind)] = chance
    return kinds.reshape(turns, holdings, styles, BETTING_KINDS)


@kernel
def _size_exponents(situations: Array, levels: Array, styles: Array) -> Array:
    """The log of a bell curve over the log of each size's pot fraction. Stronger hands bet more."""
    turns, holdings, count = len(situations), levels.shape[1], styles.shape[1]
    exponents = np.empty((turns, holdings, count * SIZES))
    menu, above_usual = np.empty(SIZES), np.empty(count * SIZES)
    for turn, situation in enumerate(situations):
        for size in range(SIZES):
            is_played = is_on_menu(situation, size)
            menu[size] = (
                math.log(pot_fraction(situation, size_total(situation, size))) if is_played else 0.0
            )
        for each in range(count):
            style = styles[turn, each]
            usual = math.log(style.raise_scale if situation.highest_bet > 0 else style.bet_scale)
            for size in range(SIZES):
                above_usual[each * SIZES + size] = menu[size] - usual
        for holding in range(holdings):
            more = _LOG_SIZE_PER_STRENGTH * max(strength_of(levels[turn, holding], situation), 0.0)
            for place in range(count * SIZES):
                miss = (above_usual[place] - more) * (1 / _LOG_SIZE_SPREAD)
                exponents[turn, holding, place] = -0.5 * miss * miss
    return exponents.reshape(turns, holdings, count, SIZES)


@kernel
def _tremble(probability: float) -> float:
    return _TREMBLE + (1 - 2 * _TREMBLE) * probability
