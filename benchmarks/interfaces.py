"""The same work through the command and through a rule, start-up included."""

import subprocess
import sys
from pathlib import Path

import rtoml

from benchmarks.timing import line, timed
from pokerbeliefs.hands.phh.writer import phh_fields, write_phh
from pokerbeliefs.hands.storage import read_hands

COMMAND = Path(sys.executable).with_name("pokerbeliefs")


def run(scratch):
    def command(work, words):
        call = [COMMAND, *words.split()]
        took = timed(lambda: subprocess.run(call, cwd=scratch, check=True, capture_output=True), 1)
        return line(f"`{words.split()[0]}`: {work}", f"{took.seconds:.1f} s")

    for count in (100, 500_000):
        options = f"--hands {count} --seed 5 --cores 1 --out {count}.parquet"
        yield command(f"{count:,} hands", f"simulate {options}")
        (scratch / f"n{count}.yaml").write_text(
            f"hands: {{model: {count + 100}, shard_size: {count}}}"
        )
        target = f"results/n{count}/hands/simulated/model-000.parquet"
        yield command("the rule that plays them", f"run {target} -c1 --configfile n{count}.yaml")

    hands = read_hands(scratch / "500000.parquet", most=50_000)
    for count in (100, 50_000):
        write_phh(hands[:count], scratch / f"{count}.phhs")
        yield command(f"{count:,} hands", f"import {count}.phhs --out imported.parquet --force")
        yield command(f"{count:,} hands", "export imported.parquet --out exported.phhs --force")

    longest = max(phh_fields(hands[:1000]), key=lambda fields: len(fields["actions"]))
    rtoml.dump(longest, scratch / "whole.phh")
    del longest["finishing_stacks"]
    rtoml.dump(longest | {"actions": longest["actions"][:8]}, scratch / "open.phh")
    yield command("one hand", "predict open.phh")
    yield command("the longest of 1,000 hands", "explain whole.phh --out hand.html")
    yield command("the longest of 1,000 hands", "range whole.phh")
    for target in ("equity_postflop", "range_strength"):
        yield command(target, f"probe {target}")
    for count in (100, 5000):
        yield command(
            f"{count:,} hands", f"dataset --hands {count} --model reference --out {count}"
        )
    write_phh(hands[:2000], scratch / "2000.phhs")
    yield command("2,000 hands", "range 2000.phhs --out ranges.parquet")
