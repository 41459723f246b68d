"""The scores are those of the model that the settings name, and no trained weights are lost."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from support import ROOT

from pokerbeliefs.core.metrics import select
from pokerbeliefs.core.project import REFERENCE_MODEL

RUN = "results/tiny/models/main-seed0"
MODEL, TABLE = f"{RUN}/trained", "results/tiny/metrics.csv"
WEIGHTS = f"{MODEL}/model.safetensors"
ADOPT = f"--config trained_model={REFERENCE_MODEL}"
REFERENCE_WEIGHTS = (REFERENCE_MODEL / "model.safetensors").read_bytes()


def card_gap(desk):
    return select(desk.metrics(), metric="card_gap_closed", variant="all")["value"].item()


@pytest.mark.slow
def test_switching_between_training_and_adopting_always_scores_the_named_model(desk):
    own, table = desk.read(WEIGHTS), desk.read(TABLE)
    assert f"kept in {RUN}/kept/001/trained" in desk.run(ADOPT)
    assert card_gap(desk) > 0.9
    report = desk.read("results/tiny/report.html").decode()
    assert "learned from 3,592,800 simulated hands" in report
    assert "it has seen 6,600,000 simulated hands" in report
    assert "&#34;model&#34;: 1500" not in report
    assert "<td>train</td>" not in report

    assert "Restored from" in desk.run(TABLE)
    assert (desk.read(WEIGHTS), desk.read(TABLE)) == (own, table)
    desk.run(f"{MODEL} {ADOPT}")
    assert desk.read(WEIGHTS) == REFERENCE_WEIGHTS


@pytest.mark.parametrize("text", ["", "{}", "[1]", '{"format": "receipt/1"}'])
def test_a_receipt_that_cannot_be_read_means_stale(desk, text):
    (desk.folder / "results/tiny/provenance/models/main-seed0/trained.json").write_text(text)
    assert {"train", "evaluate"} <= set(desk.stale())


def test_new_settings_are_named_keep_the_old_model_and_going_back_restores_it(desk):
    own, deeper = desk.read(WEIGHTS), f"{MODEL} --config 'model={{layers: 3}}'"
    assert "train: recipe.model.layers was 1, and is now 3" in desk.run(f"{deeper} -n")
    for receipt in desk.folder.glob("results/tiny/provenance/models/**/*.json"):
        receipt.write_text("")
    assert f"kept in {RUN}/kept/001/trained" in desk.run(deeper)
    assert json.loads(desk.read(f"{MODEL}/config.json"))["n_layer"] == 3
    assert "without training" in desk.run(MODEL)
    assert desk.read(WEIGHTS) == own
    assert (desk.folder / RUN / "checkpoints/step-0000010").is_dir()


def test_weights_copied_over_the_model_are_noticed_and_kept(desk):
    own = desk.read(WEIGHTS)
    shutil.copy2(REFERENCE_MODEL / "model.safetensors", desk.folder / WEIGHTS)
    assert {"train", "evaluate", "metrics"} <= set(desk.stale())
    shown = desk.run(MODEL)
    assert f"{MODEL} is not as its job left it" in shown
    assert f"kept in {RUN}/kept/002/trained" in shown
    assert desk.read(f"{RUN}/kept/002/trained/model.safetensors") == REFERENCE_WEIGHTS
    assert desk.read(WEIGHTS) == own


@pytest.mark.slow
def test_forceall_trains_afresh(desk):
    shown = desk.run(f"{MODEL} -F")
    assert "Restored" not in shown
    assert "Resuming" not in shown
    for number in ("001", "002"):
        assert (desk.folder / RUN / "kept" / number / "checkpoints/step-0000010").is_dir()


@pytest.mark.slow
def test_a_model_that_a_release_left_in_the_results_is_kept_with_its_checkpoints(empty_desk):
    run = empty_desk.folder / RUN
    for folder in ("trained", "checkpoints/step-0000010"):
        shutil.copytree(ROOT / "tests/stored/version-1/model", run / folder)
    old = empty_desk.read(WEIGHTS)
    assert f"kept in {RUN}/kept/001/trained" in empty_desk.run(MODEL)
    kept = [file.read_bytes() for file in run.glob("kept/**/model.safetensors")]
    assert kept.count(old) == 2


def test_a_start_that_cannot_be_found_is_refused_before_anything_is_removed(desk):
    own = desk.read(WEIGHTS)
    shown = desk.run("--config 'model={pretrained: no/such/folder}'", succeeds=False)
    assert "no/such/folder is not a model folder, nor on the Hub" in shown
    assert desk.read(WEIGHTS) == own
    assert (
        desk.stale(
            "--config 'model={pretrained: null}' trained_model=null 'training={patience: null}'"
        )
        == {}
    )


@pytest.mark.slow
def test_a_start_under_the_project_works_and_a_failure_costs_no_weights(desk):
    own = desk.read(WEIGHTS)
    desk.run(f"pretrained_project.yaml {MODEL}")
    assert json.loads(desk.read(f"{MODEL}/config.json"))["n_embd"] == 96
    desk.run(f"{MODEL} --config 'training={{learning_rate: 1e30}}'", succeeds=False)
    assert desk.read(f"{RUN}/kept/001/trained/model.safetensors") == own
    assert (desk.folder / RUN / "kept/002/trained/model.safetensors").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("overlay", "name"), [("other/tiny.yaml", "tiny"), ("mine/config.yaml", "default")]
)
def test_an_overlay_that_shares_a_name_costs_no_weights(desk, overlay, name):
    own = desk.read(WEIGHTS)
    (desk.folder / "results/tiny").rename(desk.folder / "results" / name)
    (desk.folder / overlay).parent.mkdir()
    (desk.folder / overlay).write_text("name: null\nmodel: {width: 8}")
    kept = f"results/{name}/models/main-seed0/kept/001/trained"
    assert f"kept in {kept}" in desk.run(f"{overlay} results/{name}/models/main-seed0/trained")
    assert desk.read(f"{kept}/model.safetensors") == own


def test_only_code_that_can_change_the_weights_makes_training_stale(desk):
    desk.reinstall()
    desk.edit("src/pokerbeliefs/core/metrics.py", "not columns of metrics", "unknown columns")
    desk.edit(
        "src/pokerbeliefs/model/training/trainer.py", "lower the learning rate", "try a lower rate"
    )
    assert desk.stale() == {}
    desk.edit("src/pokerbeliefs/core/metrics.py", 'kind, "Int64"', 'kind, "Int32"')
    assert {"train", "evaluate"} & set(desk.stale()) == {"evaluate"}
    desk.edit("src/pokerbeliefs/model/training/muon.py", "_MOMENTUM = 0.95", "_MOMENTUM = 0.9")
    assert "train: the code in pokerbeliefs.model.training.muon changed" in desk.run("-n")
    assert "simulate: game.players was 6, and is now 5" in desk.run(
        "-n --config 'game={players: 5}'"
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0])
def test_any_edits_switches_and_kills_end_as_a_clean_run_does(desk, tmp_path, seed):
    """`pytest -k any_edits` with other seeds here tries more sequences."""
    generator, settings = random.Random(seed), {}
    choices = {
        "model": ["{layers: 1}", "{layers: 2}"],
        "trained_model": ["null", "null", str(REFERENCE_MODEL)],
        "hands": ["{seed: 0}", "{seed: 1}"],
        "evaluation": ["{hands: 100}", "{hands: 60}"],
    }
    desk.reinstall()
    muon = desk.project / "src/pokerbeliefs/model/training/muon.py"
    versions = [muon.read_text().replace("= 0.95", f"= {momentum}") for momentum in (0.95, 0.5)]

    def words(target):
        return f"{target} --config name=tiny " + " ".join(f"'{k}={v}'" for k, v in settings.items())

    for _ in range(8):
        key = generator.choice(list(choices))
        settings[key] = generator.choice(choices[key])
        muon.write_text(generator.choice(versions))
        damage = generator.choice(["receipt", "output", "memory", None])
        if damage == "memory":
            shutil.rmtree(desk.folder / ".snakemake", ignore_errors=True)
        elif damage:
            pattern = "provenance/**/*.json" if damage == "receipt" else "[hbte][aov]*/**/*.parquet"
            generator.choice(sorted(desk.folder.glob(f"results/tiny/{pattern}"))).write_text("")
        process = desk.start(words(generator.choice([MODEL, TABLE])))
        try:
            shown, _ = process.communicate(
                timeout=generator.choice([600, generator.uniform(2, 12)])
            )
            assert process.returncode == 0, shown[-6000:]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            time.sleep(0.2)
            desk.run(words("--unlock"))

    desk.run(words(TABLE))
    clean = type(desk).new(tmp_path / "clean")
    clean.project = desk.project
    clean.run(words(TABLE))
    assert (desk.read(WEIGHTS), desk.read(TABLE)) == (clean.read(WEIGHTS), clean.read(TABLE))
    assert desk.stale(words(TABLE)) == {}
