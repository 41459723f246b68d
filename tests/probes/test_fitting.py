import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import balanced_accuracy_score, r2_score

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.fitting import Problem, fit_probes
from pokerbeliefs.probes.predictors import ProbePlan
from pokerbeliefs.probes.probe_set import Extracted, ProbeSet
from pokerbeliefs.probes.scores import scores
from pokerbeliefs.probes.storage import load_probes, save_probes

ROWS, WIDTH = 6000, 12
FIT, VALIDATION, TEST = np.split(np.arange(ROWS), [3000, 4000])


def noise(seed):
    return np.random.default_rng(seed).normal(size=(ROWS, WIDTH))


def disguised(features):
    """Mixed, shifted and badly scaled, as activations are."""
    mixing = np.linalg.qr(np.random.default_rng(9).normal(size=(WIDTH, WIDTH)))[0]
    return ((features * np.geomspace(0.2, 5, WIDTH)) @ mixing + 50).astype(np.float32)


def test_the_linear_probe_matches_scikit_learn(settings):
    features, signal = disguised(noise(0)), noise(0)[:, :3] + 0.5 * noise(1)[:, :3]
    classes = (signal + np.array([1, 0, 0])).argmax(axis=1)

    def ours(labels, count):
        problem = Problem(labels, count, FIT, VALIDATION)
        probes = fit_probes([features], problem, "linear", settings.probes.fitting)
        return probes.outputs([features], TEST)[0]

    line = LinearRegression().fit(features[FIT], signal[FIT]).predict(features[TEST])
    assert r2_score(line, ours(signal, None)) > 0.995
    logistic = LogisticRegression(alpha=1e-8, max_iter=1000, class_weight="balanced")
    theirs = logistic.fit(features[FIT] - 50, classes[FIT]).predict(features[TEST] - 50)
    assert (ours(classes, 3).argmax(axis=1) == theirs).mean() > 0.97


def test_the_linear_probe_reaches_classes_that_lie_in_narrow_bands(settings):
    """They need large weights, which a few small steps never reach."""
    features, classes = disguised(noise(0)), np.digitize(noise(0)[:, 0], [-0.3, 0, 0.3])
    problem = Problem(classes, 4, FIT, VALIDATION)
    probes = fit_probes([features], problem, "linear", settings.probes.fitting)
    predicted = problem.predictions(probes.outputs([features], TEST))[0]
    assert balanced_accuracy_score(classes[TEST], predicted) > 0.97


def test_one_wild_row_neither_stops_the_fit_nor_sinks_the_score(settings):
    features, labels = noise(0), noise(0)[:, 0] + noise(1)[:, 0]
    features[[VALIDATION[0], TEST[0]]] *= 1e4
    problem = Problem(labels, None, FIT, VALIDATION)
    probes = fit_probes([features], problem, "linear", settings.probes.fitting)
    predicted = problem.predictions(probes.outputs([features], TEST))[0]
    assert np.corrcoef(predicted, labels[TEST])[0, 1] == pytest.approx(0.5**0.5, abs=0.04)


@pytest.fixture(scope="module")
def planted(settings):
    """Layer 1 holds the class linearly. Layer 2 holds it only as an exclusive or."""
    labels = (noise(1)[:, 0] > 0).astype(int)
    crossed = noise(2)
    crossed[:, 0] = np.abs(crossed[:, 0]) * np.sign(crossed[:, 1]) * (2 * labels - 1)
    splits = np.repeat(["fit", "validation", "test"], [3000, 1000, 2000])
    probe_set = ProbeSet(
        pd.DataFrame({"split": splits, "hand": np.arange(ROWS) // 2}),
        labels,
        Sequences(np.random.default_rng(0).integers(9, size=ROWS, dtype="u1"), np.arange(ROWS + 1)),
        noise(3),
        ("no", "yes"),
    )
    layers = {
        "trained": [disguised(layer) for layer in (noise(4), noise(1), crossed)],
        "untrained": [disguised(noise(seed)) for seed in (5, 6, 7)],
    }
    data = Extracted(probe_set, layers, np.zeros((ROWS, 80)))
    return data, run_experiment({"planted": data}, settings.probes.fitting)


def test_a_planted_signal_is_found_in_its_layer(planted):
    metrics = select(metrics_table(planted[1].metrics), features="trained")
    score = select(metrics, analysis="probe_layers").set_index(["probe", "layer"])["value"]
    assert min(score["linear", 1], score["mlp", 1], score["mlp", 2]) > 0.95
    assert max(score["linear", 0], score["mlp", 0], score["linear", 2]) < 0.58
    assert select(metrics, analysis="probes", probe="linear")["layer"].item() == 1


def test_shuffled_labels_and_the_other_controls_score_chance(planted):
    metrics = metrics_table(planted[1].metrics)
    controls = select(metrics, analysis="probes").query("features != 'trained'")
    names = {"untrained", "shuffled", "tokens", "public_history", "next_token", "majority"}
    assert set(controls["features"]) == names
    # One random direction in twelve dimensions may overlap the planted one.
    assert controls.query("features != 'shuffled'")["value"].between(0.46, 0.54).all()
    assert controls.query("features == 'shuffled'")["value"].between(0.4, 0.6).all()
    gains = select(metrics, analysis="probe_gains", probe="linear")
    assert set(gains["features"]) == names
    assert (gains["low"] > 0.35).all()


def test_test_labels_sway_no_probe_and_no_choice(planted, settings):
    data, results = planted
    labels = data.probe_set.labels.copy()
    labels[TEST] = 1 - labels[TEST]
    flipped = Extracted(
        ProbeSet(**vars(data.probe_set) | {"labels": labels}), data.layers, data.next_token
    )
    again = run_experiment({"planted": flipped}, settings.probes.fitting)
    for key, (predictor, layer) in results.fitted.items():
        other, other_layer = again.fitted[key]
        assert layer == other_layer
        assert np.array_equal(predictor.predict(data, TEST), other.predict(data, TEST))


def test_features_that_a_caller_adds_are_scored_beside_ours(planted, settings):
    data, plan = planted[0], ProbePlan(("linear",))
    more = Extracted(data.probe_set, data.layers | {"mine": [noise(8), noise(1)]}, data.next_token)
    metrics = metrics_table(
        run_experiment({"planted": more}, settings.probes.fitting, plan=plan).metrics
    )
    (mine,) = select(metrics, analysis="probes", features="mine").itertuples()
    assert (mine.layer, mine.value > 0.95) == (1, True)
    assert abs(select(metrics, analysis="probe_gains", features="mine")["value"].item()) < 0.02
    more.layers["tokens"] = [noise(8)]
    with pytest.raises(InputError, match="may not be named"):
        run_experiment({"planted": more}, settings.probes.fitting)


def test_saved_probes_give_the_same_outputs(planted, tmp_path):
    data, results = planted
    save_probes(results.probes(), tmp_path / "probes.safetensors")
    loaded = load_probes(tmp_path / "probes.safetensors", "natural", "mlp")
    layers, fitted = data.layers["trained"], results.probes()["natural", "mlp"]
    assert np.allclose(loaded.outputs(layers, TEST), fitted.outputs(layers, TEST))


def test_scores_match_scikit_learn():
    true, guessed = noise(0)[:, 0], noise(0)[:, 0] + noise(1)[:, 0]
    bootstrap = Bootstrap(np.arange(ROWS))
    numbers = scores(bootstrap, true, guessed, None)
    assert numbers["r2"][0] == pytest.approx(r2_score(true, guessed))
    assert numbers["r"][0] == pytest.approx(np.corrcoef(true, guessed)[0, 1])
    classes = [np.digitize(values, [-1, 1.5]) for values in (true, guessed)]
    accuracy = scores(bootstrap, *classes, 5)["balanced_accuracy"][0]
    assert accuracy == pytest.approx(balanced_accuracy_score(*classes))


def test_an_interval_counts_hands_and_not_rows():
    bootstrap = Bootstrap(np.repeat(np.arange(400), 10))
    estimate = bootstrap.estimate(bootstrap.means(np.repeat(noise(0)[:400, 0], 10)))
    assert estimate["high"] - estimate["low"] == pytest.approx(2 * 1.96 / 400**0.5, rel=0.15)


def test_two_rows_of_metrics_may_not_share_a_key():
    with pytest.raises(ValueError, match="share the key"):
        metrics_table([{"metric": "r", "value": 1}, {"metric": "r", "value": 2}])
