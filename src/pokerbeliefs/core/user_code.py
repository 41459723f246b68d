"""A user's own Python, named in a config as `FILE.py:NAME`."""

import runpy
import sys
from pathlib import Path

from pokerbeliefs.core.fingerprint import import_path


def run_and_take(file: Path, name: str) -> object:
    """What a file defines under a name, or None. It may import its neighbours."""
    sys.path[:] = dict.fromkeys(import_path(file))
    return runpy.run_path(str(file)).get(name)
