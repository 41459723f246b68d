import json
import shutil

import pytest
from support.workflow import file_times, planned_jobs

AGENTS = "src/pokerbeliefs/poker/policies/myopic.py"
EARLY = {"simulate", "tokenizer", "encode", "train"}
PROBE_RULES = {"probe", "belief_decoding", "belief_additivity", "toy", "steering", "erasure"}
PAGES = {"hand_pages", "report_page"}


def other_than_figures(jobs):
    return {name for name in jobs if not name.startswith("figure_")}


def test_a_second_run_does_nothing_on_any_number_of_cores(lab):
    assert "Nothing to be done" in lab.run(cores=1)


def test_comments_docstrings_a_reinstall_and_a_lost_snakemake_folder_rerun_nothing(lab):
    lab.reinstall()
    lab.edit(AGENTS, "import math", "# A remark.\n\nimport math")
    lab.edit(AGENTS, "Stronger hands bet more.", "Reworded.")
    lab.edit("workflow/scripts/train.py", "from pathlib", '"""Trains."""\nfrom pathlib')
    assert lab.stale() == {}
    shutil.rmtree(lab.folder / ".snakemake")
    assert lab.stale(device="cpu", slurm={"account": "other"}) == {}


@pytest.mark.parametrize("what", ["setting", "code"])
def test_a_change_to_figures_reruns_figures_only(lab, what):
    if what == "code":
        lab.reinstall()
        lab.edit("src/pokerbeliefs/report/style.py", "#0072B2", "#0072B3")
    jobs = lab.stale(figures={"dpi": 61 if what == "setting" else 60})
    assert len(jobs) == 1 + len(list((lab.results / "figures").glob("*.png")))
    assert other_than_figures(jobs) == {"report_page"}


@pytest.mark.parametrize(
    ("file", "old", "rules"),
    [
        ("studies/erasure/claims.yaml", "Erasing", {"report_page"}),
        ("studies/lens/figures.py", "all streets", {"figure_lens", "report_page"}),
        ("report/assets/hand_steps.js", "\n", PAGES),
    ],
)
def test_a_change_to_a_claim_a_figure_or_a_page_reruns_that_alone(lab, file, old, rules):
    lab.reinstall()
    lab.edit(f"src/pokerbeliefs/{file}", old, old * 2)
    assert set(lab.stale()) == rules


def test_the_shipped_rivals_weights_rerun_their_jobs_but_their_card_does_not(lab):
    lab.reinstall()
    lab.edit("resources/rivals/README.md", "# The", "# All the")
    assert lab.stale() == {}
    (lab.project / "resources/rivals/asked-answer_network.safetensors").unlink()
    assert "fit_rival" in lab.stale()


def test_a_probe_setting_reruns_probes_onward_and_a_dry_run_leaves_no_trace(lab):
    before = file_times(lab.results)
    jobs = lab.stale(probes={"fitting": {"hidden_width": 8}})
    assert other_than_figures(jobs) == PROBE_RULES | PAGES | {"activations", "metrics", "headline"}
    assert "figure_equity_scatter" in jobs
    assert "figure_training_curves" not in jobs
    assert file_times(lab.results) == before
    assert lab.stale() == {}


def test_an_edit_to_the_agents_reruns_everything_from_the_hands_on(lab):
    lab.reinstall()
    lab.edit(AGENTS, "_TREMBLE = 0.002", "_TREMBLE = 0.003")
    everything = lab.stale("--forceall")
    untouched = {"import_hands", "toy", "figure_toy_beliefs"}
    jobs = lab.stale()
    assert set(jobs) == set(everything) - untouched
    assert jobs["simulate"] == everything["simulate"]


def test_more_hands_add_shards_and_keep_the_whole_old_ones(lab):
    jobs = lab.stale(hands={"model": 6000})
    assert (jobs["simulate"], jobs["encode"], jobs["train"]) == (2, 2, 1)
    assert "observe" not in jobs


def test_a_setting_is_noticed_without_the_snakemake_folder_even_for_one_figure(lab):
    shutil.rmtree(lab.folder / ".snakemake")
    jobs = lab.stale("results/smoke/figures/training_curves.png", training={"betas": [0.95, 0.9]})
    assert set(jobs) == {"train", "figure_training_curves"}


def test_a_setting_changed_and_changed_back_is_not_served_stale(lab):
    figure = "results/smoke/figures/training_curves.png"
    first = (lab.folder / figure).read_bytes()
    lab.run(figure, figures={"dpi": 40})
    assert (lab.folder / figure).read_bytes() != first
    lab.run(figure)
    assert (lab.folder / figure).read_bytes() == first


@pytest.mark.parametrize("change", ["changed", "added", "removed"])
def test_a_real_hand_file_reruns_what_read_it(lab, change):
    file = lab.folder / "data" / "board_plays.phh"
    if change == "changed":
        file.write_text(file.read_text().replace("2s3d", "2s4d"))
    elif change == "added":
        shutil.copy2(file, file.with_name("another.phh"))
    else:
        file.unlink()
    jobs = lab.stale()
    assert (jobs["import_hands"], jobs["probe_sets"], jobs["activations"]) == (1, 5, 5)
    assert {"evaluate", "probe", "metrics"} <= set(jobs)
    assert not set(jobs) & (EARLY | {"observe", "flatten"})


def test_a_deleted_figure_is_rebuilt_with_only_the_report(lab):
    (lab.results / "figures" / "map_pca.png").unlink()
    assert planned_jobs(lab.run()) == {"figure_map_pca": 1, "report_page": 1}
    assert (lab.results / "figures" / "map_pca.png").exists()


def test_two_experiments_share_a_folder(lab):
    before = file_times(lab.results)
    lab.run("results/other/hands/simulated/play.parquet", name="other", game={"players": 3})
    assert file_times(lab.results) == before
    assert lab.stale() == {}


def test_a_second_experiment_copies_what_is_the_same_and_makes_the_rest(lab):
    same, other = (
        "beliefs/observer/test-000.parquet",
        "probes/sets/simulated/decision/action.parquet",
    )
    damaged = "baselines/simulated/public_history.parquet"
    whole = (lab.results / damaged).read_bytes()
    (lab.results / damaged).write_bytes(whole[:-9])
    second = lab.results.with_name("second")
    targets = [f"results/second/{file}" for file in (same, other, damaged)]
    lab.run(*targets, name="second", probes={"sets": {"seed": 1}})

    def lender(file):
        return json.loads((second / "provenance" / f"{file}.json").read_text()).get("reused_from")

    assert list(map(lender, (same, other, damaged))) == ["smoke", None, None]
    assert (second / same).read_bytes() == (lab.results / same).read_bytes()
    assert (second / other).read_bytes() != (lab.results / other).read_bytes()
    assert (second / damaged).read_bytes() == whole
