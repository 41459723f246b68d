"""The user's cache: what is slow to make, and is named after the code and settings that make it."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_HASH = "[0-9a-f]" * 16
_ENTRIES = (
    f"kernels/{_HASH}",
    f"equity-{_HASH}",
    f"baselines/{_HASH}.safetensors",
    f"readers/{_HASH}.safetensors",
)
"""The folder may be one of the user's own, so nothing else in it is ever removed."""
_SECONDS_A_DAY = 86_400


def cache_folder() -> Path:
    """`POKERBELIEFS_CACHE` moves it."""
    return Path(os.environ.get("POKERBELIEFS_CACHE") or user_cache_path("pokerbeliefs"))


def cache_entry(name: str) -> Path:
    """Where an entry is, or is to be. This counts as a use of it."""
    path = cache_folder() / name
    with suppress(OSError):  # It may not be there yet, or may be another user's.
        os.utime(path)
    return path


def unused_entries(days: float) -> Iterator[tuple[Path, int]]:
    """Each entry that was last used more than so many days ago, and its bytes."""
    for pattern in _ENTRIES:
        for entry in sorted(cache_folder().glob(pattern)):
            if time.time() - entry.stat().st_mtime >= days * _SECONDS_A_DAY:
                files = filter(Path.is_file, [entry, *entry.rglob("*")])
                yield entry, sum(file.stat().st_size for file in files)
