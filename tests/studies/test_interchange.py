from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import softmax
from support.myopic import chances

from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.vocabulary import BETTING
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.probes.cases import range_cases
from pokerbeliefs.probes.targets import TARGETS
from pokerbeliefs.studies.interchange.run import draw_pairs, interchange
from pokerbeliefs.studies.interchange.settings import InterchangeSettings

SETTINGS = InterchangeSettings(seed=0, ranks=[1], steps=200, batch_size=32, learning_rate=0.1)


def test_a_source_is_another_case_of_the_same_split_street_and_opponents(cases):
    pairs = draw_pairs(cases, "test", 0)
    assert sorted(pairs.bases) == sorted(pairs.sources)
    assert set(pairs.bases) <= set(cases.rows.of("test"))
    assert (pairs.bases != pairs.sources).all()
    situations = cases.rows.decisions[["street", "opponents"]]
    assert (situations[pairs.bases] == situations[pairs.sources]).all()


def test_the_ideal_is_the_policy_for_the_sources_equity_in_the_bases_situation(cases, population):
    bases, sources, _, ideal = draw_pairs(cases, "test", 0)
    assert cases.interchanged(bases, bases) == pytest.approx(cases.ideal[bases])
    given = cases.rows.decisions[sources]
    equity = monte_carlo_equity(given["hole"], given["board"], np.ones(len(given), "i1"), 5000, 0)
    # This leaves out what earlier play says of the style.
    rough = [
        chances(base, [round(255 * e)], population.styles)[0][0].mean(axis=0)
        for e, base in zip(equity, cases.rows.decisions[bases], strict=True)
    ]
    assert np.abs(ideal - rough).mean() < 0.03 < 0.2 < np.abs(cases.ideal[bases] - rough).mean()


def test_a_stronger_sources_range_folds_less_and_a_cases_own_is_the_observers(watched, settings):
    cases = range_cases(watched, TARGETS["range_strength"], settings.edits)
    test = cases.rows.of("test")
    facing = test[cases.rows.decisions["to_call"][test] > 0][:20]
    assert cases.interchanged(facing, facing) == pytest.approx(cases.ideal[facing], abs=1e-4)
    weak, strong = (np.full(20, test[pick(cases.concept[test])]) for pick in (np.argmin, np.argmax))
    assert (cases.interchanged(facing, strong)[:, 0] < cases.interchanged(facing, weak)[:, 0]).all()


@torch.no_grad()
def stock_run(model, inputs, coordinate=None):
    """Layer 1's first coordinate at each end, and the action logits, perhaps with it replaced."""
    ends, seen = (np.arange(len(inputs)), inputs.lengths - 1, 0), []

    def replace_it(_module, streams):
        seen.append(streams[0][ends].numpy())
        if coordinate is not None:
            streams[0][ends] = torch.tensor(coordinate)

    with model.transformer.h[1].register_forward_pre_hook(replace_it):
        logits = model(torch.tensor(inputs.padded())).logits[ends[:2]]
    return seen[0], logits[:, BETTING].numpy()


def test_interchange_says_yes_to_a_planted_variable_and_no_to_a_placebo(model, cases):
    inputs, models = cases.rows.inputs(), {"trained": model, "untrained": untrained_twin(model)}
    planted, logits = stock_run(model, inputs)
    noise = np.random.default_rng(0).normal(size=len(planted))

    def scores(concept, mixed_logits):
        ideal = replace(
            cases, concept=concept, interchanged=lambda *p: softmax(mixed_logits(*p), 1)
        )
        rows = select(metrics_table(interchange(models, ideal, SETTINGS)), analysis="interchange")
        return rows.set_index(["metric", "features"]).sort_index()

    found = scores(
        planted, lambda bases, sources: stock_run(model, inputs[bases], planted[sources])[1]
    )
    assert found["value"]["kl_closed", "trained"] > 0.95
    assert found["layer"]["kl_closed", "trained"] == 1
    assert (
        found["low"]["kl_closed_gain"][["random_subspace", "output_bias", "output_mix"]] > 0.05
    ).all()

    found = scores(
        noise,
        lambda bases, sources: logits[bases] + np.outer(noise[sources] - noise[bases], [-1, 0, 1]),
    )
    assert found["value"]["kl_closed", "trained"] < 0.05
    assert found["value"]["kl_closed", "output_bias"] > 0.99
