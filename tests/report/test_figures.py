import pytest
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import metrics_table, write_metrics
from pokerbeliefs.report.drawing import save_figure
from pokerbeliefs.studies.beliefs.recipes_figure import _TESTS, beliefs_by_recipe


@pytest.mark.parametrize("titles", [True, False])
def test_a_figure_has_its_title_unless_titles_are_off(settings, tmp_path, monkeypatch, titles):
    row = {"features": "trained", "variant": "all", "value": 0.9, "low": 0.8, "high": 1.0}
    table, drawn = tmp_path / "metrics.parquet", []
    write_metrics([row], table, dataset="simulated", metric="card_gap_closed")
    monkeypatch.setattr(Figure, "savefig", lambda figure, _: drawn.append(figure))
    style = settings.figures.model_copy(update={"titles": titles})
    save_figure("card_gap", [table], [], style, [tmp_path / "figure.png"])
    assert bool(drawn[0].get_suptitle()) == titles
    assert drawn[0].axes[0].get_title() == "all decisions"


def recipes_figure(gaps):
    """Each recipe has its belief gap, and the same scores in a probe and in an edit."""
    probe = {"analysis": "probes", "target": "range_strength", "variant": "natural", "metric": "r2"}
    edit = {"analysis": "erasure", "target": "range_strength", "metric": "belief_gap_lost"}
    scores = [
        probe | {"features": "trained", "probe": "linear", "value": 0.8},
        probe | {"features": "trained", "probe": "mlp", "value": 0.9},
        probe | {"features": "untrained", "probe": "linear", "value": 0.2},
        probe | {"features": "history_features", "probe": "linear", "value": 0.7},
        probe | {"features": "public_history", "probe": "trees", "value": 0.95},
        edit | {"features": "trained", "value": 0.1},
        edit | {"features": "random", "value": 0.3},
    ]
    gap = {"metric": "belief_gap_closed", "variant": "all", "features": "trained"}
    rows = [
        row | {"model": name, "seed": 0, "dataset": "simulated", "low": -99.0, "high": 1.0}
        for name, closed in gaps.items()
        for row in (*scores, gap | {"value": closed})
    ]
    return {axes.get_title(): axes for axes in beliefs_by_recipe(metrics_table(rows)).axes}


def points(axes):
    return [value for bars in axes.containers for value in bars.lines[0].get_xdata()]


def test_a_recipe_stands_beside_its_strongest_rival_and_not_a_ceiling():
    panels = recipes_figure({"one": 0.9})
    assert points(panels["linear probe of range strength"]) == [0.8, 0.7]
    assert points(panels["erasing a range"]) == [0.1, 0.3]


def test_a_recipe_that_cannot_predict_is_drawn_only_where_that_does_not_matter():
    panels = recipes_figure({"able": 0.9, "unable": -40.0})
    assert points(panels["linear probe of range strength"]) == [0.8, 0.7, 0.8, 0.7]
    assert points(panels["erasing a range"]) == [0.1, 0.3]
    assert points(panels["predicting opponents"]) == [0.9]
    assert panels["predicting opponents"].texts[-1].get_text().startswith("-40.00, but")


def test_a_difference_from_the_first_recipe_is_given_only_if_both_scores_are_sound():
    def differences(gaps):
        notes = (note.get_text() for note in recipes_figure(gaps)["predicting opponents"].texts)
        return [note.split()[4] for note in notes if note.startswith("less the first recipe")]

    assert differences({"first": 0.9, "worse": 0.6, "unable": -40.0}) == ["-0.30"]
    assert differences({"unable": -40.0, "able": 0.9}) == []


def test_each_test_of_the_recipes_finds_its_claims():
    assert all(test.rivals() for test in _TESTS)
