"""Every training of a run, kept for good in a numbered folder of its own.

A run's `trained/` is only a copy of one of them, so Snakemake may delete it and lose nothing.
"""

import shutil
from pathlib import Path

from pokerbeliefs.core.files import DRAFT_PREFIX, replacing
from pokerbeliefs.model.record import weights_sha256

TRAINED, CHECKPOINTS, HISTORY = "trained", "checkpoints", "history.parquet"

_KEY_FILE = "key.txt"


def step_folder(checkpoints: Path, step: int) -> Path:
    return checkpoints / f"step-{step:07d}"


class KeptTrainings:
    """`kept/001/` onward in a run's folder. Each holds what that folder holds, and a key."""

    def __init__(self, run: Path) -> None:
        self._run = run

    def keep_current(self) -> Path | None:
        """Where the weights in the run's `trained/` are kept. If nowhere yet, they are copied."""
        if not (weights := weights_sha256(self._run / TRAINED)):
            return None
        for training in reversed(self._trainings()):
            if weights_sha256(training / TRAINED) == weights:
                return training / TRAINED
        with replacing(training := self._next()) as draft:
            shutil.copytree(self._run / TRAINED, draft / TRAINED)
        return training / TRAINED

    def begin_afresh(self) -> None:
        """Make the next training start from nothing, even if an earlier one has its key."""
        if not self._unused():
            self._next().mkdir(parents=True)

    def open(self, key: str) -> Path:
        """The latest training with this key, or a new one. The run's `checkpoints` lead to it."""
        link = self._run / CHECKPOINTS
        unused = self._unused()
        if link.is_dir() and not link.is_symlink():
            # An earlier release kept them here, and some ways of copying a link leave a folder.
            (shelf := self._next()).mkdir(parents=True)
            link.rename(shelf / CHECKPOINTS)
        matching = [training for training in self._trainings() if _key_of(training) == key]
        training = (unused or matching or [self._next()])[-1]
        with replacing(training / _KEY_FILE) as draft:
            draft.write_text(key)
        (training / CHECKPOINTS).mkdir(exist_ok=True)
        for leftover in list(training.rglob(f"{DRAFT_PREFIX}*")):
            shutil.rmtree(leftover, ignore_errors=True)
        link.unlink(missing_ok=True)
        link.symlink_to((training / CHECKPOINTS).relative_to(self._run))
        return training

    def _trainings(self) -> list[Path]:
        numbered = (path for path in self._run.glob("kept/*") if path.name.isdecimal())
        return sorted(numbered, key=lambda path: int(path.name))

    def _unused(self) -> list[Path]:
        return [training for training in self._trainings() if not any(training.iterdir())]

    def _next(self) -> Path:
        last = max((int(training.name) for training in self._trainings()), default=0)
        return self._run / "kept" / f"{last + 1:03d}"


def _key_of(training: Path) -> str | None:
    file = training / _KEY_FILE
    return file.read_text(errors="replace") if file.exists() else None
