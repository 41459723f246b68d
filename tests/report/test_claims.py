from dataclasses import replace
from importlib import import_module
from itertools import chain, product

import numpy as np
import pytest

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import metrics_table
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.claims import judge_claims
from pokerbeliefs.report.findings import findings, short_answer
from pokerbeliefs.report.report_page import Experiment, ModelFacts, write_report

MARKUP = '</script><img src=x onerror="console.error(1)"><b id="injected">'
RANK = ["probes paper hand_rank_4"]


def rank_scores(gains, ours=0.9):
    """Each seed's gain over the untrained model is a value and a half-width. Others are beaten.

    Unpaired intervals are too wide to tell anything, and a lower percentile holds decoys.
    """
    rows = []
    for seed, gain in enumerate(gains):
        by_rival = {"untrained": gain} | dict.fromkeys(
            ["tokens", "shuffled", "majority"], (0.5, 0.01)
        )
        cells = [("probes", "", "trained", ours, 0.07)]
        for name, (value, reach) in by_rival.items():
            cells += [
                ("probes", "", name, ours - value, 0.3),
                ("probe_gains", "_gain", name, value, reach),
            ]
        for (analysis, ending, name, value, reach), probe in product(cells, ["linear", "mlp"]):
            key = {
                "analysis": analysis,
                "metric": f"balanced_accuracy{ending}",
                "probe": probe,
                "features": name,
                "seed": seed,
            }
            rows.append(
                key
                | {"percentile": 40, "value": value, "low": value - reach, "high": value + reach}
            )
            rows.append(key | {"percentile": 9, "value": 0, "low": 0, "high": 0})
    return metrics_table(
        rows, dataset="simulated", model="main", site="paper", target="hand_rank_4"
    )


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([(0.03, 0.01)], "shown"),
        ([(0.008, 0.005)], "no difference"),
        ([(0.0, 0.05)], "undecided"),
        ([(0.015, 0.01)], "undecided"),
        ([(0.1, 0.2)], "undecided"),
        ([(-0.03, 0.01)], "rival is better"),
        ([(-0.015, 0.01)], "rival is better"),
        ([(-0.008, 0.005)], "no difference"),
        ([(0.2, 0.01), (-0.1, 0.01)], "undecided"),
        ([(0.2, 0.01), (-0.1, 0.01)] * 20, "shown"),
        ([(0.4, 0.01), (0.03, 0.01)], "shown"),
        ([(0.014, 0.005), (-0.014, 0.005)], "no difference"),
    ],
)
def test_the_verdict_follows_the_paired_gain_and_a_least_effect_of_two_points(gains, verdict):
    claim, _ = judge_claims(rank_scores(gains), "main", RANK)
    assert (claim.verdict, claim.seeds) == (verdict, len(gains))
    assert (claim.rivals[0].label, len(claim.rivals)) == ("untrained model", 4)
    assert claim.rivals[0].gain.value == pytest.approx(np.mean(gains, axis=0)[0])


def test_more_seeds_narrow_the_interval_down_to_what_the_test_hands_allow():
    def reach(seeds):
        gain = (
            next(judge_claims(rank_scores([(0.1, 0.01), (0.14, 0.01)] * seeds), "main", RANK))
            .rivals[0]
            .gain
        )
        return gain.high - gain.value

    assert reach(1) == pytest.approx(np.hypot(0.01, 1.96 * 0.02))
    assert reach(1) > reach(2) > reach(10) > 0.01


def test_each_seed_also_has_a_verdict_of_its_own():
    claim, _ = judge_claims(rank_scores([(0.1, 0.01), (0.1, 0.01), (0.0, 0.01)]), "main", RANK)
    assert claim.verdicts_by_seed == ["shown", "shown", "no difference"]


def test_an_edit_that_only_does_less_harm_than_its_rivals_is_not_shown():
    cells = [("trained", "kl_closed", -0.1)]
    for rival in ("random", "temperature", "output_bias"):
        cells += [(rival, "kl_closed", -0.3), (rival, "kl_closed_gain", 0.2)]
    rows = [
        {"features": f, "metric": m, "value": v, "low": v - 0.01, "high": v + 0.01}
        for f, m, v in cells
    ]
    where = {"analysis": "steering", "target": "range_strength", "variant": "all"}
    metrics = metrics_table(rows, dataset="simulated", model="main", seed=0, **where)
    (claim,) = judge_claims(metrics, "main", ["steering range_strength"])
    assert (claim.verdict, claim.rivals[0].label) == ("rival is better", "no edit")


@pytest.mark.parametrize("missing", ["trained", "untrained", "shuffled"])
def test_a_claim_that_lacks_its_rows_or_a_control_is_an_error_unless_its_study_is_off(missing):
    metrics = rank_scores([(-0.09, 0.01)] * 2)
    for lacking in (metrics["seed"] == 1, metrics["seed"] >= 0):
        rest = metrics[~(lacking & (metrics["features"] == missing))]
        with pytest.raises(InputError, match=f"needs one score of '{missing}' for each of 2 seeds"):
            list(judge_claims(rest, "main", RANK))
        assert not list(judge_claims(rest, "main", []))


@pytest.mark.parametrize(
    ("gains", "answer", "degree", "tally"),
    [
        ((0.1, 0.1), "Yes", "shown", "it wins 2."),
        ((0.1, -0.1), "In part", "partly shown", "it wins 1, it loses 1."),
        ((0.1, -0.1, -0.1), "In part", "mostly not shown", "it wins 1, it loses 2."),
        ((0.0, 0.015), "This experiment does not show", "not shown", "it ties 1, the data cannot"),
    ],
)
def test_the_opening_is_no_rosier_than_the_verdicts(gains, answer, degree, tally):
    claims = [next(judge_claims(rank_scores([(gain, 0.01)]), "main", RANK)) for gain in gains]
    assert short_answer(claims) == "This experiment does not test that."
    claims = [replace(claim, about=claim.about | {"group": "game"}) for claim in claims]
    ((_, sentence),) = findings(claims)
    assert short_answer(claims).startswith(answer)
    assert sentence.startswith(f"It is {degree} that the model holds")
    assert f"{len(gains)} tests: {tally}" in sentence


def test_every_figure_can_be_drawn_and_every_control_has_a_label_of_its_own():
    for name, about in catalogue().figures.items():
        assert callable(
            getattr(import_module(f"pokerbeliefs.studies.{about['study']}.figures"), name)
        )
    labels = {name: label for name, (label, _) in catalogue().features.items()}
    assert len(set(labels.values())) == len(labels)
    for claim in catalogue().claims:
        controls = chain(claim.get("controls", ()), *claim.get("more_controls", {}).values())
        assert claim["figure"] in catalogue().figures
        assert {*controls, claim.get("zero", "trained")} <= set(labels)


@pytest.mark.parametrize("width", [1366, 375])
def test_names_with_html_stay_text_in_the_report(visit, tmp_path, width):
    statistics = ("vpip", "pfr", "flops_seen", "showdowns")
    play = [{"metric": name, "value": 0.5, "low": 0.4, "high": 0.6, "n": 9} for name in statistics]
    scores = rank_scores([(0.1, 0.01)]).to_dict("records")
    metrics = metrics_table(
        scores + [row | {"analysis": "play", "dataset": MARKUP} for row in play]
    )
    facts, settings = ModelFacts.of(REFERENCE_MODEL), {"game": {"agents": {"policy": MARKUP}}}
    facts.record.train_on = facts.record.unknown_start = MARKUP
    experiment = Experiment(MARKUP, "main", facts, settings, RANK, [MARKUP], [MARKUP], [])
    write_report(experiment, metrics, [], [], tmp_path / "report.html")
    page = visit(tmp_path / "report.html", width)
    assert f"{MARKUP}, 9 hands" in page.inner_text("body")
    assert not page.locator("#injected, img").count()
    assert page.locator(".verdict").first.inner_text() == "shown"
    assert page.evaluate("document.documentElement.scrollWidth") <= width
