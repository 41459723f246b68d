"""The default agents' formulas, written out plainly for one decision."""

import numpy as np
from scipy.special import expit

from pokerbeliefs.poker.situation import SIZES, is_on_menu, pot_fraction, size_total


def chances(decision, levels, styles):
    """Of each kind (levels, styles, 3), and of each size (levels, styles, SIZES) in a raise."""
    opponents, raises, to_call = (int(decision[k]) for k in ("opponents", "raises", "to_call"))
    preflop = decision["street"] == 0
    equity = ((np.asarray(levels, float)[:, None] + 0.5) / 256) ** (opponents**0.75)
    strength = np.log(opponents * equity / (1 - equity)) * (2 if preflop else 1)
    caution = 0.08 * np.log2(decision["pot"] / decision["min_bet"]) + 0.06 * decision["behind"]

    bar = (0.5 if preflop else 1) + 1.6 * raises + caution - styles["raise_propensity"]
    bar -= styles["continuation"] * decision["is_aggressor"]
    value = expit(styles["tightness"] * (strength - bar))
    bluff = (1 - value) * styles["bluff_frequency"] / opponents / (1 + raises) ** 2
    bets = decision["may_raise"] * (0.002 + 0.996 * (value + bluff))

    bar = (0.3 * raises if preflop else 0.45 + 0.2 * raises) + caution - styles["call_willingness"]
    bar += 3 * (to_call / (decision["pot"] + to_call) - 0.3)
    gives_up = 0.002 + 0.996 * expit(styles["tightness"] * (bar - strength))
    folds = (to_call > 0) * (1 - bets) * gives_up

    usual = styles["raise_scale" if decision["highest_bet"] else "bet_scale"]
    preferred, sizes = usual * np.exp(0.15 * strength.clip(0)), np.zeros((*bets.shape, SIZES))
    for size in (s for s in range(SIZES) if decision["may_raise"] and is_on_menu(decision, s)):
        miss = np.log(pot_fraction(decision, size_total(decision, size)) / preferred) / 0.35
        sizes[..., size] = np.exp(-(miss**2) / 2) + 0.002
    sizes /= np.maximum(sizes.sum(axis=-1, keepdims=True), 1e-9)
    return np.stack([folds, 1 - folds - bets, bets], axis=-1), sizes
