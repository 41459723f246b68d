"""Which GPUs a process may use, found without importing torch."""

import os
import shutil
import subprocess
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout


def visible_gpus() -> int:
    """As many as the scheduler or the user has granted, or else as the driver lists."""
    if (granted := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return sum(name.strip() not in ("", "-1", "NoDevFiles") for name in granted.split(","))
    if (granted := os.environ.get("SLURM_GPUS_ON_NODE")) is not None:
        return int(granted)
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True).stdout
    return sum(line.startswith("GPU ") for line in listing.splitlines())


def claim_gpus(wanted: int, visible: int, locks: Path, held: ExitStack) -> list[int]:
    """The numbers of the least busy GPUs, which count as busy until `held` closes.

    Nothing waits here: Snakemake limits how many jobs run, and this only spreads them.
    """
    if wanted >= visible:
        return list(range(visible))
    claimed: list[int] = []
    for sharers in count():
        for gpu in range(visible):
            if gpu not in claimed and len(claimed) < wanted:
                with suppress(Timeout):
                    held.enter_context(FileLock(locks / f"{gpu}-{sharers}.lock", timeout=0))
                    claimed.append(gpu)
        if len(claimed) == wanted:
            break
    return claimed
