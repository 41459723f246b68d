import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind, ttest_rel

from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import METRICS, metrics_table, with_draws
from pokerbeliefs.report.comparison import compare, difference, split_recipes
from pokerbeliefs.report.report_page import Experiment, write_report

KEY = {"dataset": "simulated", "features": "trained", "metric": "card_gap_closed", "variant": "all"}
HANDS = np.random.default_rng(0).normal(0.5, 1, 400)
BOOTSTRAP = Bootstrap(np.arange(400))


def recipe(*by_seed, model="main", bootstrap=BOOTSTRAP):
    """Each seed's scores are those of the hands, plus its own number or numbers."""
    rows = []
    for seed, own in enumerate(by_seed):
        draws = bootstrap.means(HANDS + own)
        rows.append(
            bootstrap.estimate(draws, seed=seed, model=model, **KEY) | bootstrap.kept(draws)
        )
    return with_draws(rows)


def test_where_only_seeds_differ_the_interval_is_welchs():
    ours, theirs = [0.05, 0.09, 0.06], [0.0, 0.01, -0.02, 0.005]
    expected = ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    assert difference(recipe(*ours), recipe(*theirs))[1:] == pytest.approx(tuple(expected))


def test_where_only_hands_differ_the_interval_is_the_paired_one():
    gains = np.random.default_rng(1).normal(0.02, 0.1, 400)
    expected = ttest_rel(HANDS + gains, HANDS).confidence_interval()
    assert difference(recipe(gains), recipe(0))[1:] == pytest.approx(tuple(expected), abs=0.001)


@pytest.mark.parametrize("seeds", [(3, 3), (2, 4), (1, 3)])
def test_equal_recipes_are_told_apart_about_one_time_in_twenty(seeds):
    generator, template = np.random.default_rng(0), recipe(0, 0, 0, 0)

    def trained(count):
        luck, rows = generator.normal(0, 0.02, count), template[:count]
        return rows.assign(value=rows["value"] + luck, draws=rows["draws"] + luck)

    found = [difference(*map(trained, seeds)) for _ in range(300)]
    assert 0.01 < np.mean([low > 0 or high < 0 for _, low, high in found]) < 0.09


def test_scores_on_other_hands_are_not_paired():
    other = recipe(0.02, bootstrap=Bootstrap(np.arange(400)[::-1]))
    table, conclusions = compare({"a": recipe(0), "b": recipe(0.02), "c": other})
    assert table["verdict"].tolist()[1:] == ["better", "undecided"]
    assert "Some differences are not paired, for c" in conclusions[-1]


@pytest.fixture
def results(tmp_path):
    def write(name, *recipes):
        METRICS.write(pd.concat(recipes), tmp_path / name / "metrics.parquet")
        return name

    return write


def test_the_command_names_the_best_recipe_of_a_sweep_and_leaves_out_checkpoints(command, results):
    checkpoint = recipe(9, model="narrow@5").assign(step=5)
    narrow, wide = recipe(0, 0.01, 0.02, model="narrow"), recipe(0.1, 0.11, 0.12, model="wide")
    status, shown = command("compare", results("sweep", narrow, wide, checkpoint))
    assert not status
    assert "Card gap closed: wide is best." in shown
    assert "+0.100 [0.077, 0.123]  better" in shown
    assert "@5" not in shown


def test_names_stay_text_in_csv_and_latex(command, results, tmp_path):
    folders = results("=1+1", recipe(0, 0.1)), results("50%_a&b", recipe(-0.05, 0.1))
    for out in ("table.csv", "table.tex"):
        assert "is highest, but not surely above" in command("compare", *folders, "--out", out)[1]
    table = pd.read_csv(tmp_path / "table.csv")
    assert table["recipe"].tolist() == ["'=1+1", "50%_a&b"]
    assert table["difference"][1] == pytest.approx(-0.025)
    assert r" & 50\%\_a\&b & 2 & " in (tmp_path / "table.tex").read_text()
    assert "exists already" in command("compare", *folders, "--out", "table.tex")[0]


def test_results_of_version_1_are_compared_at_their_highest_percentile(command, tmp_path):
    rank = {"analysis": "probes", "site": "decision", "target": "hand_rank_4", "probe": "linear"}
    for name, score in {"a": 0.5, "b": 0.7}.items():
        rows = [
            {
                "model": model,
                "variant": f"percentile_{p}",
                "value": v,
                "low": v - 0.03,
                "high": v + 0.03,
            }
            for model, p, v in [("NA", 9, 0.1), ("NA", 40, score), ("NA@500", 40, 0.9)]
        ]
        table = metrics_table(rows, **rank, dataset="simulated", features="trained", seed=0)
        (tmp_path / name).mkdir()
        columns = ["step", "percentile", "dose", "unit"]
        table.drop(columns=columns).to_csv(tmp_path / name / "metrics.csv", index=False)
    _, shown = command("compare", "a", "b")
    assert "+0.200 [0.158, 0.242]  better, unpaired" in shown
    assert "b is best, of these seeds." in shown


@pytest.mark.parametrize(
    ("folders", "message"),
    [
        (["a"], "only one recipe"),
        (["a", "./a"], "given twice"),
        (["a", "nowhere"], "it has no metrics.csv"),
        (["a", "damaged"], "lacks the columns analysis, dataset"),
        (["a", "toy"], "no scores of a poker model"),
        (["a", "undefined"], "no two recipes share"),
        (["a", "other"], "no two recipes share"),
    ],
)
def test_what_cannot_be_compared_is_said(command, results, tmp_path, folders, message):
    results("a", recipe(0))
    results("toy", recipe(0).assign(dataset="mess3"))
    results("undefined", recipe(0).assign(value=np.nan))
    results("other", recipe(0).assign(metric="legal_share"))
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "metrics.csv").write_text("a,b\n1,2\n")
    assert message in command("compare", *folders)[0]


def test_a_sweeps_report_says_which_recipe_is_better_and_which_it_judges(visit, tmp_path):
    metrics = pd.concat([recipe(0, 0.01, model="narrow"), recipe(0.3, 0.31, model="wide")])
    assert list(split_recipes(metrics)) == ["narrow", "wide"]
    experiment = Experiment("sweep", "narrow", None, {}, [], [], [], [])
    write_report(experiment, metrics, [], [], tmp_path / "report.html")
    page = visit(tmp_path / "report.html", 375)
    assert "Card gap closed: wide is best." in page.inner_text("body")
    assert "about the first recipe, narrow" in page.inner_text("body")
    assert page.locator("#comparison td").last.inner_text() == "better"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
