import shutil
import subprocess
import sys
import tempfile

import pytest
from support import ROOT
from support.workflow import WARM_START, Desk, Lab


@pytest.fixture(scope="session", autouse=True)
def warm_start():
    """Scripts start from one warm process, unless a test takes `cold_start`."""
    # pytest's own folders can be too deep for a socket's address.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        command = [sys.executable, WARM_START / "server.py", f"{folder}/socket"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            server.stdout.readline()
            patch.setenv("WARM_START_SOCKET", f"{folder}/socket")
            yield
            server.kill()


@pytest.fixture
def cold_start(monkeypatch):
    monkeypatch.delenv("WARM_START_SOCKET")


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
