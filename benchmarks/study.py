"""`make reference` from an empty cache, beside version 0.1.0's: `python -m benchmarks.study`.

It takes about 40 minutes on two cores, and needs the git history. Results stay in FOLDER, if given.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import HEADER, line, times
from pokerbeliefs.core.project import PROJECT

RELEASE = "1c866fb"
NEW_STUDIES = "authors", "answers", "next_move", "interchange", "circuits"
AS_RELEASED = {
    "studies": dict.fromkeys(NEW_STUDIES, False),
    "maps": {"site": "paper", "sizes": [1500]},
    "beliefs": {"hands": {"test": 4000}},
}


def snakemake(project, folder, changes, *options):
    """When it started, and its seconds. Each folder has a cache of its own."""
    folder.mkdir(exist_ok=True)
    (overlay := folder / "reference.yaml").write_text(json.dumps({"name": "reference"} | changes))
    command = [sys.executable, "-m", "snakemake", *options, "-s", project / "Snakefile", "-c2"]
    command += ["--configfile", project / "config/reference.yaml", overlay]
    variables = {"PYTHONPATH": project / "src", "XDG_CACHE_HOME": folder / "cache"}
    variables |= {"POKERBELIEFS_CACHE": folder / "cache", "NUMBA_CACHE_DIR": folder / "cache/numba"}
    with (folder / "log.txt").open("a") as log:
        start = time.time()
        subprocess.run(
            command, cwd=folder, env=os.environ | variables, stdout=log, stderr=log, check=True
        )
    return start, time.time() - start


def gigabytes(folder):
    return f"{sum(file.stat().st_size for file in (folder / 'results').rglob('*')) / 1e9:.2f} GB"


def run(scratch):
    (released := scratch / "released").mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=PROJECT)
    subprocess.run(["tar", "x"], input=archive, cwd=released, check=True)
    _, theirs = snakemake(released, released, {})
    for work, name, changes in (("Its studies", "same", AS_RELEASED), ("Every study", "all", {})):
        start, ours = snakemake(PROJECT, scratch / name, changes)
        yield times(work, ours, "0.1.0", theirs)
        early = (scratch / name / "results/reference/headline.txt").stat().st_mtime - start
        yield line("Until the headline table", f"{early:.0f} s, {early / ours:.0%} of the run")
        yield line("Results on disk", gigabytes(scratch / name), "0.1.0", gigabytes(released))


if __name__ == "__main__":
    print(HEADER)
    with tempfile.TemporaryDirectory() as temporary:
        for measured in run(Path(*sys.argv[1:] or [temporary]).resolve()):
            print(measured, flush=True)
