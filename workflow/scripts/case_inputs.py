"""Unpacks the cases that steering and erasure share."""

from split_inputs import load_betting
from watched_inputs import load_watched

from pokerbeliefs.hands.action_trees import read_baseline
from pokerbeliefs.interpret.cases import equity_cases, range_cases
from pokerbeliefs.poker.agents import draw_styles


def load_cases(inputs, params):
    population = draw_styles(params.agents)
    betting, blind = load_betting(inputs, params, params.cases.rows), read_baseline(inputs.blind)
    for target in params.targets:
        if target == "range_strength":
            yield target, range_cases(load_watched(inputs, params), population, params.cases)
        else:
            yield target, equity_cases(betting, target, population, blind, params.cases)
