"""Finding PHH files and reading their TOML."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import rtoml

from pokerbeliefs.core.errors import InputError

MAX_FILE_BYTES = 256 * 2**20

_SUFFIXES = (".phh", ".phhs")


def find_phh_files(paths: Iterable[Path]) -> list[Path]:
    """Each named file, and each PHH file under a named folder, once and in a fixed order."""
    found: dict[str, str] = {}
    for path in map(Path.expanduser, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist")
        root, real_root = str(path), str(path.resolve())
        files = sorted(_walk(root)) if path.is_dir() else [root]
        if not files:
            raise InputError(f"{path} holds no .phh or .phhs file")
        for file in files:
            found.setdefault(real_root + file.removeprefix(root), file)
    return list(map(Path, found.values()))


def read_fields(file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each hand's name and fields. The contents, not the ending, say how many a file holds."""
    try:
        with io.FileIO(file) as stream:
            if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
                raise InputError(f"{file} is over the limit of {MAX_FILE_BYTES >> 20} MB: split it")
            document = rtoml.loads(stream.readall().decode("utf-8-sig"))
    except (OSError, UnicodeDecodeError, rtoml.TomlParsingError) as error:
        raise InputError(f"{file} cannot be read as UTF-8 TOML: {error}") from None
    if all(isinstance(fields, dict) for fields in document.values()):
        yield from ((f"{file} [{key}]", fields) for key, fields in document.items())
    elif any(isinstance(fields, dict) and "actions" in fields for fields in document.values()):
        raise InputError(f"{file} has fields above its first [key] line")
    else:
        yield str(file), document


def _walk(folder: str) -> Iterator[str]:
    """Paths are text here, as pathlib would take longer than reading a hand does."""
    for entry in os.scandir(folder):
        # Hidden files include the `._` companions that macOS leaves in archives.
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _walk(entry.path)
        elif entry.name.lower().endswith(_SUFFIXES):
            yield entry.path
