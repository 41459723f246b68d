"""Running the real Snakemake in a scratch folder."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml

from support import FAULT_CASES, ROOT

PROJECT_PARTS = ("Snakefile", "config", "envs", "profiles", "resources", "slurm", "src", "workflow")
EACH_RULE_ONCE = {
    "probes": {"targets": {"paper": ["hand_rank_4"], "decision": []}},
    "beliefs": {"targets": ["range_classes"]},
    "maps": {"methods": ["pca"]},
}
"""Changes to `smoke` that drop jobs which only repeat a rule."""


@dataclass
class Lab:
    """A working folder, and the copy of the project that runs in it."""

    folder: Path
    project: Path = ROOT
    base: str = "smoke"

    @property
    def results(self):
        return self.folder / "results" / self.base

    def command(self, *options, cores=2, **changes):
        overlay = self.folder / f"{self.base}.yaml"
        real_hands = {"real_hands": {"examples": "data"}} if (self.folder / "data").exists() else {}
        overlay.write_text(yaml.safe_dump({"name": self.base} | real_hands | changes))
        configs = self.project / "config" / f"{self.base}.yaml", overlay
        snakemake = [sys.executable, "-m", "snakemake", "-s", self.project / "Snakefile"]
        return [*snakemake, *options, "--cores", str(cores), "--configfile", *configs]

    def start(self, *options, **changes):
        return subprocess.Popen(
            self.command(*options, **changes),
            cwd=self.folder,
            env=_variables(self.project),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *options, succeeds=True, **changes):
        """All that the terminal showed."""
        return _shown_by(self.start(*options, **changes), succeeds)

    def stale(self, *options, **changes):
        """How many jobs of each rule a dry run would start."""
        return planned_jobs(self.run(*options, "--dry-run", **changes))

    def metrics(self):
        return pd.read_csv(self.results / "metrics.csv")

    def copy(self, folder):
        return Lab(shutil.copytree(self.folder, folder, symlinks=True), self.project, self.base)

    def reinstall(self):
        """Switch to a copy of the project with new times and another path, which may be edited."""
        self.project = self.folder / "project"
        self.project.mkdir()
        for part in PROJECT_PARTS:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, self.project / part, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(ROOT / part, self.project / part)

    def edit(self, file, old, new):
        text = (self.project / file).read_text()
        assert old in text
        (self.project / file).write_text(text.replace(old, new))


def planned_jobs(shown):
    table = shown.partition("Job stats:")[2].partition("\ntotal")[0]
    jobs = {name: int(count) for name, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}
    return {name: count for name, count in jobs.items() if name != "all"}


def file_times(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*") if file.is_file()}


def wait_for(condition, process, seconds=900):
    """Poll while `process` runs."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert process.poll() is None, process.communicate()[0][-6000:]
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


@dataclass
class Desk:
    """A user's folder, holding the fault cases, in which `pokerbeliefs run` is typed."""

    folder: Path
    project: Path = ROOT

    @staticmethod
    def new(folder):
        return Desk(shutil.copytree(FAULT_CASES, folder))

    def copy(self, folder):
        return Desk(shutil.copytree(self.folder, folder, symlinks=True))

    def start(self, words, **variables):
        """`tiny.yaml` and `small.yaml` come first, and the results are `tiny`'s by default."""
        overlays = "--configfile tiny.yaml small.yaml name_tiny.yaml"
        return subprocess.Popen(
            [
                Path(sys.executable).with_name("pokerbeliefs"),
                "run",
                "-c2",
                *shlex.split(f"{overlays} {words}"),
            ],
            cwd=self.folder,
            env=_variables(self.project) | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, words="", succeeds=True, **variables):
        return _shown_by(self.start(words, **variables), succeeds)

    def stale(self, words=""):
        return planned_jobs(self.run(f"{words} -n"))

    def metrics(self, name="tiny"):
        return pd.read_csv(self.folder / "results" / name / "metrics.csv")

    def read(self, file):
        return (self.folder / file).read_bytes()

    reinstall, edit = Lab.reinstall, Lab.edit


def _variables(project):
    return os.environ | {"PYTHONPATH": str(project / "src")}


def _shown_by(process, succeeds):
    shown, _ = process.communicate()
    assert (process.returncode == 0) == succeeds, shown[-6000:]
    return shown
