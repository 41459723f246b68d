"""A damaged cache is built again, and never used."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from typer.testing import CliRunner

from pokerbeliefs.cli import app
from pokerbeliefs.core.cache import cache_entry
from pokerbeliefs.core.contents import content_digest
from pokerbeliefs.poker import equity_table

DAMAGES = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed in part": lambda data: data[:-300] + bytes(200) + data[-100:],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_the_equity_table(damage, tmp_path, monkeypatch, caplog):
    small = equity_table.EquityTable(np.arange(9), np.full((9, 1326), 7, np.uint8))
    monkeypatch.setenv("POKERBELIEFS_CACHE", str(tmp_path))
    monkeypatch.setattr(equity_table, "_build", lambda: small)
    load = equity_table.load_equity_table.__wrapped__
    load()
    (file,) = tmp_path.glob("*/levels.npy")
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    assert np.array_equal(load().levels, small.levels)
    assert np.array_equal(np.load(file), small.levels)
    assert f"{file.parent} is damaged" in caplog.text


def test_compiled_kernels(tmp_path):
    code = "from pokerbeliefs.poker.policies.myopic import _tremble as f\n"
    code += "print(f(0.5), *f.stats.cache_hits)"
    variables = os.environ | {"POKERBELIEFS_CACHE": str(tmp_path)}

    def answer_and_hits():
        return subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)

    assert answer_and_hits() == "0.5\n"
    for pattern, damage in zip(("*.nbi", "*.nbc", "*.nbc"), DAMAGES.values(), strict=True):
        (file,) = tmp_path.rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert answer_and_hits() == "0.5\n"
    assert answer_and_hits() == "0.5 (float64,)\n"


def test_content_is_told_apart_though_its_size_and_time_are_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "model").mkdir()
    (own := folder / "weights").write_text("ours")
    (other := tmp_path / "other").write_text("them")
    shutil.copystat(own, other)
    before = content_digest(folder)
    (folder / ".snakemake_timestamp").touch()
    assert content_digest(folder) == before
    shutil.copy2(other, own)
    assert content_digest(folder) != before


def test_cleaning_removes_old_entries_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("POKERBELIEFS_CACHE", str(tmp_path))
    old, used, fresh = (f"kernels/{digit * 16}" for digit in "abc")
    names = [f"{name}/code.nbc" for name in (old, used, fresh)]
    for name in [*names, "kernels/mine/notes.txt", "thesis.tex"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("kept")
    for path in set(tmp_path.rglob("*")) - {tmp_path / fresh}:
        os.utime(path, (time.time() - 40 * 86_400,) * 2)
    cache_entry(used)
    before = set(tmp_path.rglob("*"))

    assert str(tmp_path / old) in CliRunner().invoke(app, "clean-cache --dry-run").output
    assert set(tmp_path.rglob("*")) == before
    assert "Removed 1 " in CliRunner().invoke(app, "clean-cache").output
    assert before - set(tmp_path.rglob("*")) == {tmp_path / old, tmp_path / names[0]}
