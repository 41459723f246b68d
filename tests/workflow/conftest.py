import shutil
import subprocess
import sys
import tempfile

import pytest
from support import ROOT
from support.workflow import Desk, Lab


@pytest.fixture(scope="session", autouse=True)
def warm_start():
    """All runs share one warm process. It imports nothing of the project, which tests may edit."""
    # pytest's own folders can be too deep for a socket's address.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        command = [sys.executable, ROOT / "workflow/scripts/warm_start.py", f"{folder}/socket"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            server.stdout.readline()
            patch.setenv("POKERBELIEFS_WARM_START", f"{folder}/socket")
            yield
            server.kill()


@pytest.fixture
def cold_start(monkeypatch):
    monkeypatch.setenv("POKERBELIEFS_WARM_START", "")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The one run of `smoke`. Tests that change anything take `lab`, a copy."""
    lab = Lab(tmp_path_factory.mktemp("finished"))
    (lab.folder / "data").mkdir()
    shutil.copy(ROOT / "resources" / "example_hands.phhs", lab.folder / "data")
    shutil.copy(ROOT / "tests" / "rule-cases" / "board_plays.phh", lab.folder / "data")
    lab.run()
    return lab


@pytest.fixture
def lab(finished, tmp_path):
    return finished.copy(tmp_path / "lab")


@pytest.fixture
def empty_lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(scope="session")
def used_desk(tmp_path_factory):
    desk = Desk.new(tmp_path_factory.mktemp("used") / "desk")
    desk.run()
    return desk


@pytest.fixture
def desk(used_desk, tmp_path):
    """After one whole run of `tiny`, with its studies and probes off."""
    return used_desk.copy(tmp_path / "desk")


@pytest.fixture
def empty_desk(tmp_path):
    return Desk.new(tmp_path / "desk")
