import os
import signal
import subprocess
import sys

import pytest
from support.workflow import Lab, wait_for

MODEL = "results/smoke/models/main-seed0/trained"

pytestmark = pytest.mark.slow


def test_training_killed_while_saving_resumes_to_the_same_weights(tmp_path, cold_start):
    changes = {"examples": {"epochs": 2}, "training": {"checkpoint_every": 5}}
    (tmp_path / "killed").mkdir()
    killed = Lab(tmp_path / "killed")
    checkpoints = killed.results / "models/main-seed0/checkpoints"
    process = killed.start(MODEL, **changes)
    wait_for((checkpoints / "step-0000010").exists, process)
    while True:
        # Freeze first, to be sure that the kill lands inside a save.
        wait_for(lambda: list(checkpoints.glob(".partial-*")), process)
        os.killpg(process.pid, signal.SIGSTOP)
        if list(checkpoints.glob(".partial-*/*")):
            break
        os.killpg(process.pid, signal.SIGCONT)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()

    killed.run("--unlock", **changes)
    assert "Resuming from step" in killed.run(MODEL, **changes)
    assert not list(checkpoints.glob(".partial-*"))

    unbroken = killed.copy(tmp_path / "unbroken")
    subprocess.run(["rm", "-r", unbroken.results / "models"], check=True)
    assert "Resuming" not in unbroken.run(MODEL, **changes)
    first, second = (lab.folder / MODEL / "model.safetensors" for lab in (killed, unbroken))
    assert first.read_bytes() == second.read_bytes()


def test_a_loss_of_nan_is_named_in_the_terminal_and_a_damaged_shard_is_made_again(empty_lab):
    shown = empty_lab.run(MODEL, training={"learning_rate": 1e30}, succeeds=False)
    assert "Error: the loss is nan at step" in shown
    assert not (empty_lab.folder / MODEL).exists()

    shard = empty_lab.results / "tokens" / "001.parquet"
    whole = shard.read_bytes()
    shard.write_bytes(whole[:-100])
    empty_lab.run(MODEL)
    assert shard.read_bytes() == whole


def test_a_full_disk_is_named_and_leaves_no_shard(empty_lab):
    folder = empty_lab.results / "hands"
    folder.mkdir(parents=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32k", "tmpfs", folder]).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        shown = empty_lab.run("results/smoke/hands/simulated/model-000.parquet", succeeds=False)
        assert "No space left on device" in shown
        assert not [file for file in folder.rglob("*") if file.is_file()]
    finally:
        subprocess.run(["umount", folder], check=True)


def test_two_processes_may_build_the_equity_cache_at_once(tmp_path):
    code = "from pokerbeliefs.poker.equity_table import *; print(load_equity_table().levels[0, -1])"
    environment = os.environ | {"POKERBELIEFS_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", code]
    both = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    assert [process.communicate()[0] for process in both] == [b"217\n"] * 2


def test_an_edit_to_an_imported_kernel_is_not_served_from_the_cache(empty_lab):
    empty_lab.reinstall()
    code = (
        "import numpy; from pokerbeliefs.poker.evaluator import *;"
        "print(category_of(evaluate_all(numpy.array([[0, 1, 10, 20, 30]])))[0])"
    )
    environment = os.environ | {"PYTHONPATH": str(empty_lab.project / "src")}
    environment["POKERBELIEFS_CACHE"] = str(empty_lab.folder / "cache")

    def category():
        return int(subprocess.check_output([sys.executable, "-c", code], env=environment))

    assert category() == 1
    empty_lab.edit("src/pokerbeliefs/poker/cards.py", "(mask >> (LANE * suit))", "mask")
    assert category() == 7  # Every suit now holds the clubs.
