from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LinearRegression

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.tilting import tilted_beliefs
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.interpret.erasure import erased, fit_eraser, random_concepts
from pokerbeliefs.interpret.output_edits import fit_output_edit
from pokerbeliefs.model.editing import edit_ends
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations, next_token_log_probabilities
from pokerbeliefs.model.vocabulary import BETTING, to_text
from pokerbeliefs.poker.cards import format_cards
from pokerbeliefs.probes.cases import Counterfactual, cases_of, range_cases, with_other_holes
from pokerbeliefs.probes.targets import TARGETS
from pokerbeliefs.studies.erasure.run import erase
from pokerbeliefs.studies.patching.run import patch_hands
from pokerbeliefs.studies.patching.settings import PatchingSettings
from pokerbeliefs.studies.steering.directions import concept_directions
from pokerbeliefs.studies.steering.run import steer
from pokerbeliefs.studies.steering.side_effects import side_effects


def only_betting(model):
    """A copy that predicts nothing but the three actions, at their old odds."""
    rules_out = torch.full((80,), -100.0)
    rules_out[BETTING] = 0
    model = deepcopy(model)
    model.lm_head.bias = torch.nn.Parameter(rules_out)
    return model


def test_other_holes_are_two_cards_a_player_that_never_reach_the_board(betting):
    dealt = with_other_holes(betting.decisions, seed=0)
    assert (dealt["hole"][:, 0] != dealt["hole"][:, 1]).all()
    assert not (dealt["hole"][:, :, None] == dealt["board"][:, None]).any()
    assert set(dealt["hole"].ravel()) == set(range(52))
    held = pd.DataFrame({"hand": dealt["hand"], "seat": dealt["seat"], "card": dealt["hole"][:, 0]})
    assert held.groupby(["hand", "seat"])["card"].nunique().max() == 1


def test_the_counterfactual_is_the_same_play_with_the_other_cards(cases, betting):
    test = cases.rows.of("test")
    other = cases.counterfactual(test, 0)
    dealt = with_other_holes(betting.decisions, 0)[np.isin(betting.index, cases.rows.index[test])]
    for row in range(0, len(test), 30):
        text = to_text(cases.rows[test[[row]]].inputs().tokens)
        holes = (format_cards(d["hole"]) for d in (cases.rows.decisions[test[row]], dealt[row]))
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
    ranges, kinds = tilted_beliefs(observer, decisions, viewers, np.zeros(20))
    for row, decision in enumerate(decisions):
        beliefs = observer.watch(decision["hand"], viewers[row])
        event = decision["event"] - betting.hands.offsets[decision["hand"]]
        assert kinds[row] == pytest.approx(beliefs.kinds[event], abs=1e-4)
        assert ranges[row] == pytest.approx(beliefs.ranges[event - 1, decision["seat"]], abs=1e-6)
    _, bolder = tilted_beliefs(observer, decisions, viewers, np.full(20, 3.0))
    assert (bolder[:, 0] < kinds[:, 0]).all()


def test_a_tilt_moves_a_ranges_strength_its_own_way(watched, settings):
    cases = range_cases(watched, TARGETS["range_strength"], settings.edits)
    test = cases.rows.of("test")[:40]
    same, up, down = (
        cases.counterfactual(test, tilt).concept - cases.concept[test] for tilt in (0, 3, -3)
    )
    assert same == pytest.approx(0, abs=1e-5)
    assert (up * down < 0).all()


@pytest.mark.parametrize("name", ["hand_rank_4", "range_classes", "equity_vs_ranges"])
def test_a_target_that_cannot_be_edited_is_refused(name, watched, settings):
    with pytest.raises(InputError, match="an edit needs a number"):
        cases_of(TARGETS[name], settings.edits, None, lambda: watched)


@torch.no_grad()
def test_side_effects_are_those_of_the_stock_model_with_one_token_shifted(model, watched):
    rows = watched[
        (
            watched.decisions["hand"]
            == np.bincount(watched.decisions["hand"], watched.at_own_turn).argmax()
        )
    ]
    shift = 9 * np.random.default_rng(0).standard_normal((1, 32), np.float32)
    tokens, positions = torch.tensor(rows[-1:].inputs().padded()), rows.positions()

    def add(_module, inputs):
        inputs[0][:, positions[0]] += torch.tensor(shift)

    before = model(tokens).logits[0, positions].softmax(1)
    with model.transformer.h[1].register_forward_pre_hook(add):
        after = model(tokens).logits[0, positions].softmax(1)
    moved, is_own = (before - after).abs().sum(1).numpy() / 2, rows.at_own_turn[1:]
    expected = {
        ("edited", "stray_gain"): (before - after)[0, BETTING].sum().item(),
        ("edited", "prediction_shift"): moved[0],
        ("later_own", "prediction_shift"): moved[1:][is_own].mean(),
        ("later_others", "prediction_shift"): moved[1:][~is_own].mean(),
    }
    found = {
        (r["variant"], r["metric"]): r["value"] for r in side_effects(model, rows[:1], 1, shift)
    }
    assert found == pytest.approx(expected, abs=1e-4)
    assert min(map(abs, expected.values())) > 1e-3


def test_directions_find_a_planted_one_and_the_projected_one_misses_the_logits(
    model, cases, settings
):
    generator = np.random.default_rng(0)
    planted, public = generator.standard_normal((2, 32))
    stream = np.outer(cases.concept, planted) + np.outer(cases.rows.decisions["opponents"], public)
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
    def scores(subject):
        doses = settings.steering.model_copy(update={"doses": [0.5, 1], "followed_rows": 50})
        rows = metrics_table(steer(subject, cases, doses, settings.probes.fitting)[0])
        chosen = select(rows, analysis="steering", variant="all")
        return chosen.set_index(["metric", "features"])["value"].sort_index()

    trained, untrained = scores(reference), scores(model)
    closed = trained["kl_closed"]
    assert closed["trained"] > closed["output_bias"] > closed["temperature"] > 0.2
    for ours, metric in {"trained": "kl_closed_gain", "projected": "projected_gain"}.items():
        gains = trained[metric]
        assert gains.to_numpy() == pytest.approx(closed[ours] - closed[gains.index].to_numpy())
    assert untrained["kl_closed", "trained"] < 0.2
    assert untrained["kl_closed_gain", "output_bias"] < 0


def test_steering_says_yes_to_a_planted_direction_and_no_to_a_placebo(model, cases, settings):
    """The planted ideal is the model's own answer to a push. The placebo's needs no stream."""
    inputs, generator = cases.rows.inputs(), np.random.default_rng(0)
    stream = activations(model, ReadPoints.at_ends(inputs))[1]
    reading = stream @ generator.standard_normal(32)
    reading, changes = (
        (reading - reading.mean()) / reading.std(),
        generator.normal(0, 2, len(stream)),
    )
    shifts = torch.tensor(np.outer(changes, reading @ stream / len(stream)), dtype=torch.float32)
    before, pushed = edit_ends(model, inputs, [(1, lambda h, batch: h + shifts[batch])], BETTING)

    def gains(concept, ideal):
        def counterfactual(which, _tilt):
            return Counterfactual((concept + changes)[which], ideal[which], None)

        planted = replace(
            cases,
            concept=concept,
            public=np.zeros((len(concept), 1)),
            ideal=softmax(before, axis=1),
            counterfactual=counterfactual,
        )
        doses = settings.steering.model_copy(update={"doses": [1], "followed_rows": 10})
        rows = metrics_table(steer(only_betting(model), planted, doses, settings.probes.fitting)[0])
        return select(rows, metric="kl_closed_gain").set_index("features")

    assert (gains(reading, softmax(pushed, axis=1))["low"][["output_bias", "random"]] > 0.05).all()
    biased = softmax(before + changes[:, None] * [-1, 0, 1], axis=1)
    assert gains(generator.normal(size=len(stream)), biased)["high"]["output_bias"] < 0


def test_a_planted_temperature_and_bias_are_found():
    generator = np.random.default_rng(0)
    logs, change = (
        log_softmax(generator.normal(size=(500, 3)), axis=1),
        generator.normal(0, 0.01, (500, 1)),
    )
    ideal = softmax(0.5 * logs + change * [-100, 0, 100], axis=1)
    edit = fit_output_edit(logs, change, ideal)
    assert np.exp(edit(logs, change)) == pytest.approx(ideal, abs=1e-3)
    assert not fit_output_edit(logs, 0 * change, ideal).bias.any()


@pytest.mark.parametrize("column", [2, 5, 10])
def test_a_random_eraser_removes_as_much_variance_as_the_concepts(column):
    generator = np.random.default_rng(0)
    features = (generator.normal(size=(3000, 12)) * np.geomspace(10, 0.1, 12) + 3).astype(
        np.float32
    )
    concept = features[:, column] / features[:, column].std() + generator.normal(size=3000)

    def lost(erasing):
        return np.square(erased(fit_eraser(features, erasing), features) - features).sum(1).mean()

    others = random_concepts(features, concept, 4, generator)
    assert [lost(other) for other in others] == pytest.approx([lost(concept)] * 4, rel=0.01)
    assert np.abs(np.corrcoef(others)).min() < 0.9
    assert np.corrcoef(concept, others)[0, 1:] == pytest.approx(0, abs=1e-3)


def test_after_erasure_a_fresh_linear_probe_finds_nothing(reference, cases):
    stream = activations(reference, ReadPoints.at_ends(cases.rows.inputs()))[3]
    fit, test = cases.rows.of("fit"), cases.rows.of("test")

    def r2(features):
        line = LinearRegression().fit(features[fit], cases.concept[fit])
        return line.score(features[test], cases.concept[test])

    cleaned = erased(fit_eraser(stream[fit], cases.concept[fit]), stream)
    assert r2(stream) > 0.6
    assert r2(cleaned) < 0.01
    assert np.linalg.matrix_rank(cleaned - stream, rtol=1e-4) == 1


def test_erasing_equity_costs_part_of_the_gap_and_hides_it_from_a_linear_probe(
    reference, cases, settings
):
    rows = select(
        metrics_table(erase(reference, cases, settings.probes.fitting)), analysis="erasure"
    )
    lost = select(rows, metric="card_gap_lost").set_index("features")
    assert lost["low"]["trained"] > lost["high"]["public_part"] > 0
    gain = select(rows, metric="card_gap_lost_gain", features="random")["value"].item()
    assert gain == pytest.approx(lost["value"]["trained"] - lost["value"]["random"])
    r2 = select(rows, probe="linear").set_index("features")["value"]
    assert r2["unedited"] > 0.6 > 0.01 > r2["trained"]


def test_erasure_says_yes_to_a_planted_concept_and_no_to_noise(cases, settings):
    """The model is its own ideal, and one direction of its one layer sets its odds of a raise."""
    shape = settings.model.model_copy(update={"layers": 1, "weight_std": 0.3})
    planted = new_learner(shape, seed=0).folded().requires_grad_(False)
    # A constant output of the last LayerNorm serves as a bias that rules out all other tokens.
    planted.transformer.ln_f.weight[1], planted.transformer.ln_f.bias[1] = 0, 1
    planted.lm_head.weight[:] = 0
    planted.lm_head.weight[BETTING, 1], planted.lm_head.weight[BETTING.stop - 1, 0] = 30, 2
    logs = next_token_log_probabilities(planted, cases.rows.points())[:, BETTING]
    own = replace(cases, ideal=np.exp(logs), baseline=lambda _: np.log(np.exp(logs).mean(axis=0)))

    def gain_over_random(concept):
        rows = metrics_table(erase(planted, replace(own, concept=concept), settings.probes.fitting))
        return select(rows, metric="card_gap_lost_gain", features="random")["value"].item()

    assert gain_over_random(logs[:, 2] - logs[:, 1]) > 0.5
    assert gain_over_random(np.random.default_rng(0).normal(size=len(logs))) < 0.05


def test_patching_follows_a_change_from_its_token_to_the_decision(model, betting):
    rows = metrics_table(patch_hands(model, betting, PatchingSettings(seed=0, pairs=20)))
    closed = rows.set_index(["features", "layer", "variant", "target"])["value"].sort_index()
    assert closed["trained", 0, "changed_token"].tolist() == pytest.approx([1, 1], abs=1e-3)
    assert closed["trained", 0, "deciding_token"].tolist() == pytest.approx([0, 0], abs=1e-3)
    assert closed["trained", 2, "changed_token"].tolist() == pytest.approx([0, 0], abs=1e-3)
    assert closed["trained", 2, "deciding_token"].tolist() == pytest.approx([1, 1], abs=1e-3)
    assert closed["third_hand"].max() < 0.8
