"""Hashes of what files and folders hold."""

import hashlib
from pathlib import Path

from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.fingerprint import digest

_NOTES = Path(".snakemake", "contents")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def content_digest(path: Path) -> str:
    """A hash of a file, or of all the files under a folder but hidden ones.

    A note in the working folder saves reading them again, until any of them is written to.
    """
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    # A copy can set a file's time of modification, but not its time of change.
    stats = ((file, file.stat()) for file in files)
    stamp = digest(str([(file, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in stats]))
    note = _NOTES / digest(str(path))
    if note.exists():
        noted_stamp, _, content = note.read_text(errors="replace").partition(" ")
        if noted_stamp == stamp:
            return content
    content = digest(str([(str(file.relative_to(path)), file_sha256(file)) for file in files]))
    with replacing(note) as draft:
        draft.write_text(f"{stamp} {content}")
    return content
