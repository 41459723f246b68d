import numpy as np
import pandas as pd
import pytest
import torch
from support.tables import rough_hands, written_hand

from pokerbeliefs.core.metrics import select
from pokerbeliefs.hands.baselines import fit_baseline
from pokerbeliefs.hands.legality import actions_are_legal
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.vocabulary import TOKENS
from pokerbeliefs.probes.rows import betting_rows
from pokerbeliefs.studies.evaluation.moves import sampled_moves_are_legal
from pokerbeliefs.studies.evaluation.run import evaluate, token_losses


def model_with_fixed_odds(model, odds):
    fixed = untrained_twin(model).requires_grad_(False)
    fixed.transformer.ln_f.weight.zero_()
    fixed.transformer.ln_f.bias.copy_(torch.eye(fixed.config.n_embd)[0])
    fixed.lm_head.weight[:, 0] = torch.tensor([odds.get(token, 1e-20) for token in TOKENS]).log()
    return fixed


def betting(hands):
    decisions = replay(hands).decisions
    return decisions[is_betting(decisions)]


def test_losses_and_the_gap_of_a_model_with_known_odds(model, hands, settings):
    blind = fit_baseline("public_history", hands[1000:2500], hands[2500:])([hands[:300]])
    baselines = {"public_history": blind, "history_network": np.full_like(blind, -np.log(3))}
    fixed = model_with_fixed_odds(model, {"f": 0.25, "cc": 0.25, "cbr": 0.25, "db": 0.25})
    rows = select(
        pd.DataFrame(
            evaluate(
                fixed, betting_rows({"test": hands[:300]}, 192, settings.game.agents), baselines, 10
            )
        ),
        variant="all",
    )
    loss = select(rows, metric="log_loss").set_index("features")["value"]
    assert (
        loss["floor"]
        < loss["public_history"]
        < np.log(3)
        < loss["trained"]
        == pytest.approx(np.log(4))
    )
    closed = (loss["public_history"] - np.log(4)) / (loss["public_history"] - loss["floor"])
    assert select(rows, metric="card_gap_closed")["value"].item() == pytest.approx(closed, 1e-5)
    gain = select(rows, metric="card_gap_gain", features="history_network")["value"].item()
    assert gain == pytest.approx(np.log(3 / 4) / (loss["public_history"] - loss["floor"]), 1e-5)


def test_token_losses_are_the_weighted_log_losses_of_each_view(model, settings):
    """Of `<BOS> p1 AsAd p2 KsKd p2 cc p1 cbr 100% p2 f <EOS>`, by the default weights."""
    hand = written_hand("d dh p1 AsAd, d dh p2 KsKd, p2 cc, p1 cbr 300, p2 f")
    odds = {"p1": 0.2, "p2": 0.2, "cc": 0.25, "cbr": 0.1, "f": 0.15, "100%": 0.06, "<EOS>": 0.04}
    rows = token_losses(model_with_fixed_odds(model, odds), hand, settings.examples, 192)
    loss = {row["variant"]: row["value"] for row in rows}
    weights = {"p1": 0.2, "p2": 0.3, "cc": 1, "cbr": 1, "f": 1, "100%": 0.3, "<EOS>": 0.1}
    expected = -sum(weights[token] * np.log(odds[token]) for token in odds) / sum(weights.values())
    assert loss["open_next_token"] == loss["seat_next_token"] == pytest.approx(expected, rel=1e-5)
    assert loss["open_infill"] != pytest.approx(expected, rel=0.01)


def test_token_losses_tell_the_views_apart(reference, hands, settings):
    loss = {
        r["variant"]: r["value"]
        for r in token_losses(reference, hands[:200], settings.examples, 192)
    }
    assert loss["open_next_token"] + 0.1 < loss["seat_next_token"]


def test_the_legal_share_of_a_model_with_known_odds(model, hands):
    odds = {"f": 0.2, "cc": 0.2, "cbr": 0.2, "all-in": 0.2, "p3": 0.2}
    decisions = betting(hands[:400])
    legal = sampled_moves_are_legal(
        model_with_fixed_odds(model, odds),
        betting_rows({"test": hands[:400]}),
        np.random.default_rng(0),
    )
    action = 0.2 * (decisions["to_call"] > 0) + 0.2 + 0.2 * 0.2 * decisions["may_raise"]
    assert legal["action"].mean() == pytest.approx(action.mean(), abs=0.02)
    move = 0.2 * (decisions["seat"] == 2) * action
    assert legal["move"].mean() == pytest.approx(move.mean(), abs=0.006)


def test_what_agents_do_is_legal_and_an_undersized_raise_is_not(population):
    played = betting(rough_hands(population, 500, seed=5))
    assert actions_are_legal(played, played["kind"].copy(), played["size_bin"].copy()).all()
    opening = betting(written_hand("d dh p1 ????, d dh p2 ????, p2 cc"))
    by_size = actions_are_legal(np.repeat(opening, 8), np.full(8, 2), np.arange(8))
    assert by_size.tolist() == [False, True, True, True, True, True, True, False]


def test_public_features_ignore_hole_cards_and_the_action_to_come():
    def features(deal, last):
        decisions = replay(
            written_hand(f"{deal}, p2 cbr 300, p1 cc, d db 2c7h9c, {last}")
        ).decisions
        return public_history(decisions, np.array([2]))

    first = features("d dh p1 AsAd, d dh p2 KsKd", "p1 cc")
    assert np.array_equal(first, features("d dh p1 3s4d, d dh p2 5s6d", "p1 cbr 500, p2 f"))
