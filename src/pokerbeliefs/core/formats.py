"""Everything stored carries a format name and version, such as `hands/1`."""

from pathlib import Path

from pokerbeliefs.core.errors import InputError


def require_format(path: Path, found: str | None, needed: str) -> None:
    if found != needed:
        raise InputError(f"{path} has format {found}, where {needed} is needed")
