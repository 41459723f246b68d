import os
import site
import subprocess
import sys
import venv

import pytest
import yaml
from support import ROOT
from support.workflow import EACH_RULE_ONCE

from pokerbeliefs.core.nested import merged

pytestmark = pytest.mark.slow


def install(source, folder):
    """Into a new venv, which borrows the dependencies from this one. Gives the package's folder."""
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", source], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    return packages / "pokerbeliefs"


def run_installed(environment, folder, *options):
    (folder := folder / "my study").mkdir()
    differences = yaml.safe_load((ROOT / "config" / "smoke.yaml").read_text())
    (folder / "mine.yaml").write_text(yaml.safe_dump(merged(differences, EACH_RULE_ONCE)))
    command = [environment / "bin" / "pokerbeliefs", "run", "--cores", "2", *options]
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return folder, done.stdout


def test_smoke_runs_from_a_wheel_in_a_folder_with_a_space(tmp_path):
    pip = [sys.executable, "-m", "pip"]
    subprocess.run([*pip, "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT], check=True)
    package = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    folder, _ = run_installed(tmp_path / "venv", tmp_path, "--configfile", "mine.yaml")
    assert (folder / "results/mine/figures/map_pca.pdf").exists()
    assert str(package) in (folder / "results/mine/provenance/config.json").read_text()


def test_a_git_url_installs_the_whole_workflow(tmp_path):
    """The same files as the wheel's, so a dry run is enough."""
    package = install(f"git+file://{ROOT}", tmp_path / "venv")
    tracked = subprocess.check_output(["git", "ls-tree", "-r", "--name-only", "HEAD"], cwd=ROOT)
    for file in tracked.decode().splitlines():
        if file.startswith(("Snakefile", "workflow/", "config/", "slurm/", "profiles/")):
            assert (package / "project" / file).exists()
    _, shown = run_installed(tmp_path / "venv", tmp_path, "-n", "--configfile", "config/smoke.yaml")
    assert "results/smoke/metrics.csv" in shown
