import hashlib
import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from support import ROOT
from support.reports import assert_report_can_be_checked
from support.workflow import Lab, planned_jobs

from pokerbeliefs.core.metrics import select

KEY = [
    "analysis",
    "dataset",
    "model",
    "seed",
    "site",
    "target",
    "variant",
    "features",
    "probe",
    "layer",
    "metric",
    "step",
    "percentile",
    "dose",
    "unit",
]


def test_metrics_have_unique_keys_and_intervals(finished):
    metrics = finished.metrics()
    assert list(metrics) == [*KEY, "value", "low", "high", "n"]
    assert not metrics.duplicated(KEY).any()
    estimates = metrics[
        ~metrics["metric"].str.contains(
            "hands_|files_unread|inputs_seen|dose|dead_latents|heads_kept|in_circuit"
        )
    ]
    assert len(estimates) > 1000
    assert np.isfinite(estimates[["value", "low", "high", "n"]]).all(axis=None)
    assert (estimates["low"] <= estimates["high"]).all()


def test_every_probe_score_stands_beside_its_controls(finished):
    probes = select(finished.metrics(), analysis="probes")
    usual = {"trained", "untrained", "tokens", "shuffled", "majority"}
    at_decisions = usual | {"public_history", "next_token"}
    of_beliefs = usual | {
        "public_history",
        "present_state_next_token",
        "never_updates",
        "history_features",
    }
    expected = {("simulated", "decision", t): of_beliefs for t in ("range_classes", "range_169")}
    for dataset in ("simulated", "examples"):
        expected |= {(dataset, "paper", t): usual for t in ("hand_rank_4", "hand_rank_9")}
        expected |= {
            (dataset, "decision", t): at_decisions
            for t in ("hand_rank_4", "action", "equity_postflop")
        }
    expected |= {
        ("simulated", "authors", t): usual | {"untrained_wide"}
        for t in ("hand_rank_4", "action", "equity")
    }
    expected |= {(toy, "", "belief"): usual for toy in ("two_coins", "mess3")}
    experiments = probes.fillna({"site": ""}).groupby(["dataset", "site", "target"])
    assert experiments["features"].agg(set).to_dict() == expected
    assert set(select(probes, target="range_169")["variant"]) == {"natural", "less_prior"}


@pytest.mark.parametrize(
    ("analysis", "controls"),
    [
        ("steering", {"random", "wrong_layer", "projected", "temperature", "output_bias"}),
        ("interchange", {"random_subspace", "untrained", "output_bias", "output_mix"}),
        ("conditional", {"next_move", "next_move_trees", "placebo_stream", "untrained"}),
        ("matched_futures", {"untrained", "tokens", "model_output"}),
        ("belief_additivity", {"untrained", "placebo", "history_features"}),
        ("answers", {"never_updates", "answer_network", "observer"}),
        ("answer_updates", {"never_updates", "answer_network"}),
        ("map_tsne", {"untrained", "untrained_wide", "shuffled"}),
        ("erasure", {"random", "public_part"}),
        ("patching", {"third_hand"}),
        ("circuits", {"random_heads", "best_random_heads"}),
        ("lens", {"logit_lens", "untrained", "majority"}),
        ("autoencoder", {"neurons", "untrained", "majority"}),
    ],
)
def test_edits_lenses_and_latents_stand_beside_their_controls(finished, analysis, controls):
    assert set(select(finished.metrics(), analysis=analysis)["features"]) >= controls


def test_swept_numbers_have_columns(finished):
    metrics = finished.metrics()
    assert set(select(metrics, analysis="steering_doses")["dose"]) == {0.5, 1}
    assert set(
        select(metrics, analysis="probes", site="decision", target="action")["percentile"]
    ) == {30, 40}


def test_each_study_can_be_turned_off(empty_lab):
    studies = [
        "answers",
        "next_move",
        "steering",
        "interchange",
        "erasure",
        "patching",
        "lens",
        "autoencoder",
        "circuits",
    ]
    for off in (studies[::2], studies[1::2]):
        jobs = empty_lab.stale(studies=dict.fromkeys(off, False))
        on = [study for study in studies if study not in off]
        assert [study for study in studies if study in jobs] == on
        assert [study for study in studies if f"figure_{study}" in jobs] == on


def test_the_report_works_offline(finished, visit):
    page = visit(finished.results / "report.html")
    ours = select(finished.metrics(), metric="card_gap_closed", variant="all")["value"].item()
    row = page.locator("#claims tr", has_text="uses a player's cards")
    assert row.locator("strong").inner_text() == f"{ours:z.3f}"
    assert "an MLP on the history with as many hands" in row.inner_text()
    rank = select(finished.metrics(), analysis="probes", site="authors", target="hand_rank_4")
    wide = select(rank, features="untrained_wide", probe="linear").set_index("metric")["value"]
    cells = page.locator("#beside-paper tr", has_text="Hand rank, linear").locator("td")
    assert cells.nth(1).inner_text() == "0.80"
    assert cells.last.inner_text().startswith(f"{wide['accuracy']:.3f}")
    assert cells.last.inner_text().endswith(f"balanced {wide['balanced_accuracy']:.3f}")
    drawn = page.evaluate("[...document.images].filter(image => image.naturalWidth).length")
    assert drawn == len(list((finished.results / "figures").glob("*.png")))
    assert "examples, 41 hands" in page.inner_text("body")
    assert_report_can_be_checked(page, finished.metrics())


def test_a_report_that_is_mailed_alone_keeps_its_hands_and_they_lead_back(
    finished, visit, tmp_path
):
    page = visit(Path(shutil.copy(finished.results / "report.html", tmp_path)), 375)
    page.click("#hands a")
    page.click("#forward")
    page.reload()
    assert page.inner_text("#count").startswith("2 / ")
    assert not page.locator("#only-a-model").count()
    assert page.is_hidden("#report")
    page.click("#to-report")
    page.wait_for_selector("#report")
    assert abs(page.locator("#hands").bounding_box()["y"]) < 100
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.click("#figure-steering button")
    picture = page.locator("#full-size img")
    assert picture.evaluate("image => image.width == image.naturalWidth && image.width > 375")
    page.click("#full-size button")
    assert picture.is_hidden()

    page = visit(finished.results / "hand_pages/hand-01.html")
    page.click("#to-report")
    assert page.is_visible("#answer")


@pytest.mark.slow
def test_figures_keep_their_panels_at_a_large_font(lab):
    shown = lab.run(figures={"font_size": 14})
    assert planned_jobs(shown)["figure_erasure"] == 1
    assert "collapsed to zero" not in shown


def test_snakemake_writes_its_own_report(lab):
    lab.run("--report", "all.zip")
    names = zipfile.ZipFile(lab.folder / "all.zip").namelist()
    assert {"steering.png", "metrics.csv", "report.html"} <= {Path(name).name for name in names}


def test_real_hands_are_counted_and_scored_but_have_no_card_gap(finished):
    real = select(finished.metrics(), dataset="examples")
    assert select(real, metric="hands_read")["value"].item() == 41
    assert {"legal_share", "log_loss", "balanced_accuracy", "r", "vpip"} <= set(real["metric"])
    assert "card_gap_closed" not in set(real["metric"])
    assert "Left out: The card gap" in (finished.results / "summary.txt").read_text()


def test_the_first_scores_come_before_the_probes_are_done(finished):
    written = (finished.results / "headline.txt").stat().st_mtime
    assert "card gap" in (finished.results / "headline.txt").read_text().lower()
    others = finished.results.glob("probes/main-seed0/*/*/metrics.parquet")
    assert written < max(file.stat().st_mtime for file in others)


def test_activations_are_kept_only_if_asked_for_and_lie_beside_their_rows(lab):
    folder = lab.results / "activations/main-seed0/simulated/decision/action"
    assert not folder.exists()
    lab.run(str(folder.relative_to(lab.folder)))
    rows = pd.read_parquet(folder / "rows.parquet")
    shapes = [np.load(file).shape for file in folder.glob("*/layer_*.npy")]
    assert shapes == [(len(rows), 32)] * 6
    assert set(rows["split"]) == {"fit", "validation", "test"}
    assert not rows.duplicated(["split", "hand", "step", "viewer"]).any()


def test_each_figure_is_a_picture_and_a_pdf(finished):
    pictures = list((finished.results / "figures").glob("*.png"))
    assert len(pictures) >= 23
    for picture in pictures:
        assert imread(picture).std() > 0.02
        assert picture.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_provenance_records_config_seeds_versions_and_device(finished):
    config, receipt = (
        json.loads((finished.results / "provenance" / f"{name}.json").read_text())
        for name in ("config", "models/main-seed0/trained")
    )
    assert (config["model"]["width"], config["seeds"], config["hands"]["seed"]) == (32, [0], 0)
    assert receipt["settings"]["recipe"]["model"] == config["model"]
    assert receipt["packages"]["torch"].startswith("2.")
    assert receipt["device"]
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    assert receipt["commit"].removesuffix("-dirty") == head
    weights = (finished.results / "models/main-seed0/trained/model.safetensors").read_bytes()
    report = (finished.results / "report.html").read_text()
    assert hashlib.sha256(weights).hexdigest() in report
    assert "learned from 2,850 simulated hands" in report


def test_a_wrong_setting_stops_the_run_before_any_job(empty_lab):
    shown = empty_lab.run(training={"learning_rat": 1}, succeeds=False)
    assert "training.learning_rat: no such setting" in shown
    assert "Traceback" not in shown
    assert not (empty_lab.folder / "results").exists()


def test_an_experiment_may_not_overwrite_the_model_that_it_reads(lab):
    own = "results/smoke/models/main-seed0/trained"
    assert "would overwrite its own source" in lab.run(trained_model=own, succeeds=False)
    assert (lab.folder / own / "model.safetensors").exists()


def test_the_paper_config_dry_runs_and_says_how_much_disk_it_needs(tmp_path):
    shown = Lab(tmp_path, base="paper").run("--dry-run")
    # Its activations alone are 13 layers of 768 floats, twice, at 1.2M rows.
    assert 95 < float(re.search(r"will take up to about ([\d.]+) GB", shown)[1]) < 150
    jobs = planned_jobs(shown)
    assert (jobs["encode"], jobs["train"], jobs["probe"], jobs["flatten"]) == (9, 1, 9, 3)


def test_memory_and_time_requests_follow_the_configs_sizes(tmp_path):
    def requests(base, **changes):
        model = f"results/{base}/models/main-seed0/trained"
        shown = Lab(tmp_path, base=base).run(model, "-n", **changes)
        resources = shown.partition("rule train:")[2]
        return [int(re.search(rf"\b{name}=(\d+)", resources)[1]) for name in ("mem_mb", "runtime")]

    (small_mb, small_minutes), (large_mb, large_minutes) = requests("smoke"), requests("paper")
    assert large_mb > 2 * small_mb
    assert 20 * small_minutes < large_minutes < 24 * 60
    assert requests("paper", slurm={"max_minutes": 240})[1] == 240
