"""Everything stored carries a format name and version, such as `hands/1`."""

from pathlib import Path

from pokerbeliefs.core.errors import InputError


def require_format(path: Path, found: str | None, *readable: str) -> None:
    if found not in readable:
        raise InputError(f"{path} has format {found}, where {' or '.join(readable)} is needed")
