"""Where the Snakefile, the configs and the reference model are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
"""Inside the package when it comes from a wheel; otherwise the root of the checkout."""

REFERENCE_MODEL = PROJECT / "resources" / "reference"
