"""`python -m benchmarks [GROUP ...]` prints a table of ratios. Everything runs on one core."""

import argparse
import importlib
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.timing import HEADER

GROUPS = ("cards", "hands", "models", "probes", "learning", "interfaces")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
chosen = parser.parse_args().groups or GROUPS
if unknown := set(chosen) - set(GROUPS):
    parser.error(f"no such group: {', '.join(sorted(unknown))}")

print(HEADER)
for group in chosen:
    module = importlib.import_module(f"benchmarks.{group}")
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        for line in module.run(Path(scratch)):
            print(line, flush=True)
