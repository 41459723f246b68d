from importlib import import_module

import pytest

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import metrics_table
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.claims import judge_claims
from pokerbeliefs.report.report_page import Experiment, ModelFacts, write_report

MARKUP = '</script><img src=x onerror="console.error(1)"><b id="injected">'
RANK = ["probes paper hand_rank_4"]


def rank_scores(**by_features):
    """Each has a (value, half-width) for each seed. A lower percentile holds decoys."""
    chance = [(0.25, 0)] * len(by_features["trained"])
    by_features = dict.fromkeys(["tokens", "shuffled", "majority"], chance) | by_features
    rows = [
        {
            "features": name,
            "seed": seed,
            "value": value,
            "low": value - reach,
            "high": value + reach,
        }
        for name, seeds in by_features.items()
        for seed, (value, reach) in enumerate(seeds)
    ]
    decoys = [row | {"percentile": 9, "value": 0, "low": 0, "high": 0} for row in rows]
    where = {"analysis": "probes", "site": "paper", "target": "hand_rank_4"}
    rows = [row | {"percentile": 40} for row in rows] + decoys
    rows = [row | {"probe": probe} for row in rows for probe in ("linear", "mlp")]
    return metrics_table(rows, dataset="simulated", model="main", **where)


@pytest.mark.parametrize(
    ("ours", "tokens", "verdict"),
    [
        ([(0.9, 0.01)], [(0.7, 0.01)], "shown"),
        ([(0.81, 0.01)], [(0.7, 0.01)], "not shown"),
        ([(0.9, 0.01)], [(0.7, 0.3)], "not shown"),
        ([(0.99, 0.01), (0.8, 0.01)], [(0.7, 0.01)] * 2, "not shown"),
        ([(0.75, 0.01)], [(0.7, 0.01)], "control is better"),
    ],
)
def test_the_verdict_follows_the_stated_rule(ours, tokens, verdict):
    metrics = rank_scores(trained=ours, untrained=[(0.8, 0.01)] * len(ours), tokens=tokens)
    claim, _ = judge_claims(metrics, "main", RANK)
    assert (claim.verdict, claim.seeds, claim.control_name) == (
        verdict,
        len(ours),
        "untrained model",
    )
    assert claim.ours.value == pytest.approx(sum(value for value, _ in ours) / len(ours))
    assert claim.reaches_paper == (ours[0][0] == 0.99)


def test_an_edit_that_only_does_less_harm_than_a_random_one_is_not_shown():
    rows = [
        {"features": name, "value": value, "low": value - 0.01, "high": value + 0.01}
        for name, value in {"trained": -0.1, "random": -0.3}.items()
    ]
    where = {"analysis": "steering", "target": "range_strength", "variant": "all"}
    metrics = metrics_table(
        rows, dataset="simulated", model="main", metric="kl_closed", seed=0, **where
    )
    (claim,) = judge_claims(metrics, "main", ["steering range_strength"])
    assert (claim.verdict, claim.control_name) == ("control is better", "no edit")


@pytest.mark.parametrize("missing", ["trained", "untrained", "shuffled"])
def test_a_claim_that_lacks_its_rows_or_a_control_is_an_error_unless_its_study_is_off(missing):
    metrics = rank_scores(trained=[(0.9, 0.01)] * 2, untrained=[(0.99, 0.01)] * 2)
    for lacking in (metrics["seed"] == 1, metrics["seed"] >= 0):
        rest = metrics[~(lacking & (metrics["features"] == missing))]
        with pytest.raises(InputError, match=f"needs one score of '{missing}' for each of 2 seeds"):
            list(judge_claims(rest, "main", RANK))
        assert not list(judge_claims(rest, "main", []))


def test_every_figure_can_be_drawn_and_every_control_has_a_label_of_its_own():
    for name, about in catalogue().figures.items():
        assert callable(
            getattr(import_module(f"pokerbeliefs.studies.{about['study']}.figures"), name)
        )
    labels = {name: label for name, (label, _) in catalogue().features.items()}
    assert len(set(labels.values())) == len(labels)
    for claim in catalogue().claims:
        assert {*claim.get("controls", ()), claim.get("zero", "trained")} <= set(labels)


@pytest.mark.parametrize("width", [1366, 375])
def test_names_with_html_stay_text_in_the_report(visit, tmp_path, width):
    statistics = ("vpip", "pfr", "flops_seen", "showdowns")
    play = [{"metric": name, "value": 0.5, "low": 0.4, "high": 0.6, "n": 9} for name in statistics]
    scores = rank_scores(trained=[(0.9, 0.01)], untrained=[(0.8, 0.01)]).to_dict("records")
    metrics = metrics_table(
        scores + [row | {"analysis": "play", "dataset": MARKUP} for row in play]
    )
    facts, settings = ModelFacts.of(REFERENCE_MODEL), {"real_hands": {MARKUP: []}}
    facts.record.train_on = facts.record.unknown_start = MARKUP
    experiment = Experiment(MARKUP, "main", facts, settings, RANK, [MARKUP], [MARKUP], [])
    write_report(experiment, metrics, [], [], tmp_path / "report.html")
    page = visit(tmp_path / "report.html", width)
    assert f"{MARKUP}, 9 hands" in page.inner_text("body")
    assert not page.locator("#injected, img").count()
    assert page.locator(".verdict").first.inner_text() == "shown"
    assert page.evaluate("document.documentElement.scrollWidth") <= width
