"""The files that some paths stand for, and the texts that are packed in them."""

import gzip
import io
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from pokerbeliefs.core.errors import InputError


class Text(NamedTuple):
    name: str
    open_bytes: Callable[[], IO[bytes]]

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self.open_bytes() as stream:
            if self.name.lower().endswith(".gz"):
                with gzip.open(stream, "rt", encoding="utf-8-sig") as unpacked:
                    yield unpacked
            else:
                yield io.TextIOWrapper(stream, "utf-8-sig")


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each named file, and each under a named folder, once and in a fixed order."""
    found: dict[str, str] = {}
    for path in map(Path.expanduser, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist")
        root, real_root = str(path), str(path.resolve())
        files = sorted(_walk(root)) if path.is_dir() else [root]
        if not files:
            raise InputError(f"{path} holds no file")
        for file in files:
            found.setdefault(real_root + file.removeprefix(root), file)
    return list(map(Path, found.values()))


def texts_in(file: Path) -> Iterator[Text]:
    """The file itself, or each member of a `.zip`."""
    name = printable(file)
    if file.suffix.lower() != ".zip":
        yield Text(name, lambda: file.open("rb"))
        return
    with zipfile.ZipFile(file) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not any(map(_is_hidden, Path(member.filename).parts)):
                yield Text(f"{name}/{member.filename}", partial(archive.open, member))


def printable(path: Path | str) -> str:
    """A name that is not UTF-8 could not be stored or shown."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _is_hidden(name: str) -> bool:
    """Such as the `._` companions that macOS leaves in archives."""
    return name.startswith(".") and name != ".."


def _walk(folder: str) -> Iterator[str]:
    """Paths are text here, as pathlib would take longer than reading a hand does."""
    for entry in os.scandir(folder):
        if _is_hidden(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(entry.path)
        elif entry.is_file() or entry.is_symlink():
            yield entry.path
