import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import LinearRegression

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import range_strength
from pokerbeliefs.beliefs.tilting import tilted_beliefs
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.hands.action_trees import predict_actions
from pokerbeliefs.interpret.cases import equity_cases, with_other_holes
from pokerbeliefs.interpret.directions import concept_directions
from pokerbeliefs.interpret.erasure import erase, erased, fit_eraser
from pokerbeliefs.interpret.patching import patch_hands
from pokerbeliefs.interpret.settings import PatchingSettings, SplitSizes
from pokerbeliefs.interpret.steering import steer
from pokerbeliefs.model.residual import Reading, activations
from pokerbeliefs.model.vocabulary import BETTING, to_text
from pokerbeliefs.poker.cards import format_cards


@pytest.fixture(scope="module")
def cases(betting, hands, population, settings):
    blind = predict_actions("present_state", hands[:500], hands[500:600], [hands[600:750]])
    rows = SplitSizes(fit=1500, validation=150, test=300)
    sizes = settings.edits.model_copy(update={"rows": rows, "rollouts": 300})
    return equity_cases(betting, "equity_postflop", population, blind, sizes)


def test_other_holes_are_two_cards_a_player_that_never_reach_the_board(betting):
    dealt = with_other_holes(betting.decisions, seed=0)
    assert (dealt["hole"][:, 0] != dealt["hole"][:, 1]).all()
    assert not (dealt["hole"][:, :, None] == dealt["board"][:, None]).any()
    assert set(dealt["hole"].ravel()) == set(range(52))
    held = pd.DataFrame({"hand": dealt["hand"], "seat": dealt["seat"], "card": dealt["hole"][:, 0]})
    assert held.groupby(["hand", "seat"])["card"].nunique().max() == 1


def test_the_counterfactual_is_the_same_play_with_the_other_cards(cases):
    test = cases.of("test")
    other = cases.counterfactual(test, 0)
    dealt = with_other_holes(cases.betting.decisions, 0)[cases.rows[test]]
    for row in range(0, len(test), 30):
        text = to_text(cases.inputs[test[[row]]].tokens)
        holes = (format_cards(d["hole"]) for d in (cases.decisions[test[row]], dealt[row]))
        assert to_text(other.inputs[np.array([row])].tokens) == text.replace(*holes, 1)
    # More equity never makes an agent raise less, bar the noise of rollouts and of its style.
    gained, raises_more = (
        other.concept - cases.concept[test],
        (other.ideal - cases.ideal[test])[:, 2],
    )
    assert (raises_more[gained > 0.2] >= 0).mean() > 0.95


def test_a_tilt_of_zero_is_the_observer_and_a_positive_one_folds_less(betting, population):
    observer = Observer(betting.hands, population)
    decisions = betting.decisions[betting.decisions["to_call"] > 0][:200:10]
    viewers = (decisions["seat"] + 1) % 6
    strength, kinds = tilted_beliefs(observer, decisions, viewers, np.zeros(20))
    for row, decision in enumerate(decisions):
        beliefs = observer.watch(decision["hand"], viewers[row])
        event = decision["event"] - betting.hands.offsets[decision["hand"]]
        assert kinds[row] == pytest.approx(beliefs.kinds[event], abs=1e-4)
        own = range_strength(beliefs.ranges[event - 1, decision["seat"]], beliefs.levels[event])
        assert strength[row] == pytest.approx(own, abs=1e-4)
    stronger, bolder = tilted_beliefs(observer, decisions, viewers, np.full(20, 3.0))
    assert (stronger > strength).all()
    assert (bolder[:, 0] < kinds[:, 0]).all()


def test_directions_find_a_planted_one_and_the_projected_one_misses_the_logits(
    model, cases, settings
):
    generator = np.random.default_rng(0)
    planted, public = generator.standard_normal((2, 32))
    stream = np.outer(cases.concept, planted) + np.outer(cases.decisions["opponents"], public)
    layers = (stream + 0.05 * generator.standard_normal(stream.shape))[None].astype(np.float32)
    directions = concept_directions(model, layers, cases, settings.probes.fitting)
    assert np.linalg.norm(directions["trained"][0] - planted) < 0.2 * np.linalg.norm(planted)

    @torch.no_grad()
    def centred_logits(vector):
        moved = torch.tensor(vector - vector.mean()) * model.transformer.ln_f.weight
        return (model.lm_head.weight[BETTING] @ moved).abs().max()

    assert (
        centred_logits(directions["projected"][0]) < 1e-4 < centred_logits(directions["trained"][0])
    )


def test_steering_moves_the_reference_model_and_not_an_untrained_one(
    reference, model, cases, settings
):
    def closed(subject):
        doses = settings.steering.model_copy(update={"doses": [1], "followed_rows": 50})
        rows = metrics_table(steer(subject, cases, doses, settings.probes.fitting)[0])
        chosen = select(rows, analysis="steering", variant="all", metric="kl_closed")
        return chosen.set_index("features")["value"]

    trained = closed(reference)
    assert trained["trained"] > 0.5 > 0.25 > trained["random"]
    assert closed(model)["trained"] < 0.2


def test_after_erasure_a_fresh_linear_probe_finds_nothing(reference, cases):
    stream = activations(reference, Reading.at_ends(cases.inputs))[3]
    fit, test = cases.of("fit"), cases.of("test")

    def r2(features):
        line = LinearRegression().fit(features[fit], cases.concept[fit])
        return line.score(features[test], cases.concept[test])

    cleaned = erased(fit_eraser(stream[fit], cases.concept[fit]), stream)
    assert r2(stream) > 0.6
    assert r2(cleaned) < 0.01
    assert np.linalg.matrix_rank(cleaned - stream, rtol=1e-4) == 1


def test_erasing_equity_costs_more_than_erasing_at_random(reference, cases, settings):
    rows = select(
        metrics_table(erase(reference, cases, settings.probes.fitting)), analysis="erasure"
    )
    lost = select(rows, metric="card_gap_lost").set_index("features")
    assert lost["low"]["trained"] > lost["high"]["random"]
    r2 = select(rows, probe="linear").set_index("features")["value"]
    assert r2["unedited"] > 0.6 > 0.01 > r2["trained"]


def test_patching_follows_a_change_from_its_token_to_the_decision(model, betting):
    rows = metrics_table(patch_hands(model, betting, PatchingSettings(seed=0, pairs=20)))
    closed = rows.set_index(["features", "layer", "variant", "target"])["value"].sort_index()
    assert closed["trained", 0, "changed_token"].tolist() == pytest.approx([1, 1], abs=1e-3)
    assert closed["trained", 0, "deciding_token"].tolist() == pytest.approx([0, 0], abs=1e-3)
    assert closed["trained", 2, "changed_token"].tolist() == pytest.approx([0, 0], abs=1e-3)
    assert closed["trained", 2, "deciding_token"].tolist() == pytest.approx([1, 1], abs=1e-3)
    assert closed["third_hand"].max() < 0.8
