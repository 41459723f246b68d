from copy import deepcopy

import numpy as np
import pytest
import torch

from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.model.branches import log_probabilities_after
from pokerbeliefs.model.encoding import hole_positions
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import FIRST_CARD
from pokerbeliefs.poker.cards import NO_CARD
from pokerbeliefs.poker.equity import monte_carlo_equity
from pokerbeliefs.studies.next_move.carrying import trace_routes
from pokerbeliefs.studies.next_move.conditional import probe_conditionally
from pokerbeliefs.studies.next_move.futures import pair_futures, tell_apart


def by_features(rows, metric):
    return select(metrics_table(rows), metric=metric).set_index("features")


@torch.no_grad()
def test_a_branch_is_read_as_the_stock_model_reads_the_whole_text(model, betting):
    rows = betting[:60]
    texts = rows.inputs().followed_by(np.full((60, 1), 17))
    stock = model(torch.tensor(texts.padded())).logits[np.arange(60), texts.lengths - 1]
    branched = log_probabilities_after(model, rows.points(), 17)
    assert branched == pytest.approx(stock.log_softmax(1).numpy(), abs=1e-3)


def test_conditional_probing_says_yes_to_news_and_no_to_a_recoded_baseline(betting, settings):
    generator = np.random.default_rng(0)
    baseline, news, noise = generator.standard_normal((3, len(betting), 4), np.float32)
    easy_part = np.sin(2 * baseline[:, 0]) + baseline[:, 1] * baseline[:, 2]
    labels = easy_part + 0.5 * news[:, 0] + generator.normal(size=len(betting))
    fitting = settings.probes.fitting.model_copy(update={"hidden_width": 32})

    def run(stream):
        streams = {"trained": np.stack([noise, stream]), "untrained": noise[None]}
        return list(probe_conditionally(betting, labels, baseline, streams, fitting))

    rows = run(news)
    # The news is a fifth of the variance that the baseline leaves.
    assert by_features(rows, "error_cut")["value"]["trained"] == pytest.approx(0.2, abs=0.04)
    assert (by_features(rows, "error_cut_gain")["low"] > 0.03).all()
    recoded = np.tanh(baseline @ generator.standard_normal((4, 4), np.float32))
    assert by_features(run(recoded), "error_cut_gain")["value"].min() < 0.03


@pytest.fixture(scope="module")
def futures(betting):
    return pair_futures(betting, {"fit": 300, "validation": 60, "test": 100}, 0)


def test_a_pair_has_one_equity_now_and_two_spreads_after_the_turn(futures):
    rows, equities, spreads = futures.rows[:12], [], []
    assert (futures.rows.decisions["street"] == 1).all()
    differing = np.add.reduceat(
        futures.draws.tokens != futures.made_hands.tokens, futures.draws.offsets[:-1]
    )
    assert set(differing) <= {1, 2}
    for side in (futures.draws, futures.made_hands):
        holes = np.take_along_axis(side[:12].padded(), hole_positions(rows.viewers), 1) - FIRST_CARD
        for hole, board in zip(holes.astype("u1"), rows.decisions["board"], strict=True):
            turns = np.setdiff1d(range(52), [*hole, *board])
            assert len(turns) == 47
            boards = np.array([[*board[:3], turn, NO_CARD] for turn in turns], "u1")
            after = monte_carlo_equity(np.tile(hole, (47, 1)), boards, np.ones(47, "i1"), 4000, 0)
            equities.append(after.mean())
            spreads.append(after.std())
    assert equities[:12] == pytest.approx(equities[12:], abs=0.012)
    assert min(np.subtract(spreads[:12], spreads[12:])) > 0.045


def test_matched_pairs_say_yes_to_a_planted_difference_and_no_to_noise(futures, settings):
    noise = np.random.default_rng(0).standard_normal((3, 1, len(futures.rows), 8))

    def gain(ours):
        rows = tell_apart(
            futures.rows, {"trained": ours, "untrained": noise[0]}, settings.probes.fitting
        )
        return by_features(rows, "accuracy_gain")["low"].item()

    assert gain(noise[1] + 2 * np.eye(8)[0]) > 0.3
    assert gain(noise[2]) <= 0


def routes(model, is_hidden):
    """Token 1 is the evidence and token 5 the end. `is_hidden` says who cannot attend to whom."""
    query, key = torch.arange(6)[:, None], torch.arange(6)
    mask = torch.where((key > query) | is_hidden(query, key), -1e9, 0.0)[None, None]
    model = deepcopy(model)
    model.transformer.register_forward_pre_hook(
        lambda _, args, options: (args, options | {"attention_mask": mask}), with_kwargs=True
    )
    tokens = np.random.default_rng(0).integers(5, 80, (40, 6), np.uint8)
    first = Sequences(tokens.ravel(), 6 * np.arange(41))
    second = first.with_tokens(np.ones((40, 1), int), tokens[:, 1:2] - 1)
    rows = trace_routes(model, first, second, np.full(40, 2), Bootstrap(np.arange(40)))
    return by_features(rows, "kl_closed")["value"].to_dict()


def test_routes_tell_a_model_that_must_carry_from_one_that_must_reread(model):
    must_carry = routes(model, lambda query, key: (query == 5) & (key == 1))
    assert must_carry == pytest.approx({"carried": 1, "reread": 0}, abs=1e-3)
    must_reread = routes(model, lambda query, key: (query > 1) & (query < 5) & (key == 1))
    assert must_reread == pytest.approx({"carried": 0, "reread": 1}, abs=1e-3)
