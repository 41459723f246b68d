"""Time and memory as the hands grow: `python -m benchmarks.scale`. It needs 3 GB of disk."""

import json
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import yaml

from benchmarks.interfaces import COMMAND
from benchmarks.workloads import SEED, SETTINGS, trained
from pokerbeliefs.model.sequences import stored_chunks
from pokerbeliefs.model.training.curriculum import HandCurriculum

PROBE = "probes/main-seed0/decision/hand_rank_4/metrics.parquet"
TRAINING_STEPS = 100


def run_rules(folder, factor, targets):
    """Shards are the default's whole size, so a larger run keeps those of a smaller one."""
    sizes = SETTINGS.hands.model_dump(include={"model", "fit", "validation", "test"})
    hands = {purpose: factor * count for purpose, count in sizes.items()}
    overlay = {
        "hands": hands | {"shard_size": SETTINGS.hands.model},
        "probes": {"targets": {"paper": [], "decision": ["hand_rank_4"]}},
    }
    (folder / "scale.yaml").write_text(yaml.safe_dump(overlay))
    options = "--cores", "all", "--configfile", "config/reference.yaml", "scale.yaml"
    subprocess.run(
        [COMMAND, "run", *targets, *options], cwd=folder, check=True, capture_output=True
    )


def spent(results, jobs):
    files = (file for file in results.glob("provenance/**/*.json") if file.stem != "config")
    everything = (json.loads(file.read_text()) for file in files)
    by_job = {each["job"]: each for each in everything}  # Each of a job's outputs has a receipt.
    receipts = [each for job, each in by_job.items() if f"{job} ".startswith(f"{jobs} ")]
    return sum(each["seconds"] for each in receipts), max(each["peak_mb"] for each in receipts)


def start_of_training(shards):
    """Seconds to load every pool, seconds for some steps, and the peak memory."""
    start = time.perf_counter()
    hands = HandCurriculum(stored_chunks(shards), SETTINGS.examples, SETTINGS.model.context, SEED)
    for step in range(0, hands.steps, 1000):
        hands.step(step)
    loading, hands.steps = time.perf_counter() - start, TRAINING_STEPS
    stepping = trained(SETTINGS, hands)[1]["seconds"].iloc[-1]
    return loading, stepping, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def measure(folder, factor, with_probe):
    results = folder / "results" / "scale"
    shards = [results / f"tokens/{shard:03d}.parquet" for shard in range(factor)]
    targets = [*shards, *[results / PROBE] * with_probe]
    run_rules(folder, factor, [target.relative_to(folder) for target in targets])
    for jobs in ("simulate model", "encode", *["probe_sets", "activations", "probe"] * with_probe):
        yield jobs, *spent(results, jobs)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        loading, stepping, peak = fresh.submit(start_of_training, shards).result()
    yield "train: loading an epoch", loading, peak
    yield f"train: {TRAINING_STEPS} steps", stepping, peak


if __name__ == "__main__":
    print("| Hands | Jobs | Seconds | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for factor in (1, 10, 30):
            for jobs, seconds, peak in measure(Path(scratch), factor, with_probe=factor <= 10):
                hands = factor * SETTINGS.hands.model
                print(f"| {hands:,} | {jobs} | {seconds:.1f} | {peak:,} |", flush=True)
