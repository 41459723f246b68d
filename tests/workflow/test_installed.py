import os
import shutil
import site
import subprocess
import sys
import venv

import pytest
from support import FAULT_CASES, ROOT
from support.workflow import PROJECT_PARTS

pytestmark = pytest.mark.slow


def install(source, folder):
    """Into a new venv, which borrows the dependencies from this one. Gives the package's folder."""
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", source], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    return packages / "pokerbeliefs"


def run_installed(environment, folder, *words):
    command = [environment / "bin" / "pokerbeliefs", *words]
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout + done.stderr


def assert_holds_every_file(package):
    tracked = subprocess.check_output(["git", "ls-tree", "-r", "--name-only", "HEAD"], cwd=ROOT)
    for file in tracked.decode().splitlines():
        if file.startswith("src/"):
            assert (package / file.removeprefix("src/pokerbeliefs/")).exists()
        elif file.startswith(PROJECT_PARTS):
            assert (package / "project" / file).exists()


def test_a_study_runs_from_a_wheel_in_a_folder_with_a_space(tmp_path, monkeypatch):
    monkeypatch.delenv("POKERBELIEFS_WARM_START")  # So the run starts a warm process of its own.
    pip = [sys.executable, "-m", "pip"]
    subprocess.run([*pip, "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT], check=True)
    package = install(next(tmp_path.glob("*.whl")), environment := tmp_path / "venv")
    assert_holds_every_file(package)

    folder = shutil.copytree(FAULT_CASES, tmp_path / "my study")
    examples = package / "project/resources/example_hands.phhs"
    (folder / "mine.yaml").write_text(
        "real_hands: {examples: '{project}/resources/example_hands.phhs'}\n"
        "probes: {targets: {decision: [action]}}"
    )
    overlays = "tiny.yaml", "small.yaml", "mine.yaml"
    shown = run_installed(environment, folder, "run", "--cores", "2", "--configfile", *overlays)
    assert "Jobs start from one warm process" in shown
    assert (folder / "results/mine/figures/score_by_layer.pdf").exists()
    assert str(examples) in (folder / "results/mine/provenance/config.json").read_text()
    assert "Likeliest" in run_installed(environment, folder, "range", examples, "--number", "3")
    run_installed(environment, folder, "explain", examples, "--number", "3", "--out", "hand.html")
    run_installed(environment, folder, "dataset", "--hands", "5", "--out", "decisions")
    assert "5 simulated hands" in (folder / "decisions/README.md").read_text()


def test_a_git_url_installs_the_whole_workflow(tmp_path):
    """The same files as the wheel's, so a dry run is enough."""
    package = install(f"git+file://{ROOT}", tmp_path / "venv")
    assert_holds_every_file(package)
    words = "run", "-n", "--configfile", "config/smoke.yaml"
    assert "results/smoke/metrics.csv" in run_installed(tmp_path / "venv", tmp_path, *words)
