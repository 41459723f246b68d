"""What `game.agents.policy` names. This is light, since the Snakefile reads it.

A name is written out with a hash of what it stood for. So an edited policy makes results stale,
and a model or a hand knows its policy wherever the file has moved.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pokerbeliefs.core.contents import file_sha256
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.fingerprint import code_digests, digest
from pokerbeliefs.core.project import PROJECT, expanded

MYOPIC, PLURIBUS = "myopic", "pluribus"

_PLURIBUS_FILE = PROJECT / "resources" / "policies" / "pluribus.safetensors"
_WITH_DIGEST = re.compile(r"(.*?)(?:#([0-9a-f]{16}))?", re.DOTALL)
_CLASS_IN_FILE = re.compile(r"(.*\.py):(\w+)", re.DOTALL)


@dataclass(frozen=True)
class PolicyName:
    """Two are equal if they stand for the same policy."""

    source: str = field(compare=False)
    digest: str
    is_recorded: bool = field(compare=False)
    """Whether a stored model or hand gave the name, and not the user."""

    @staticmethod
    def typed(text: object) -> "PolicyName":
        if isinstance(text, PolicyName):
            return text
        if (name := PolicyName.recorded(str(text))).source != str(text):
            return name
        return PolicyName(name.source, name._digest_now(), is_recorded=False)

    @staticmethod
    def recorded(text: str) -> "PolicyName":
        source, written = _WITH_DIGEST.fullmatch(text).groups()  # type: ignore[union-attr]
        return PolicyName(source, "" if source == MYOPIC else written or "0" * 16, is_recorded=True)

    def __str__(self) -> str:
        return f"{self.source}#{self.digest}" if self.digest else self.source

    @property
    def class_name(self) -> str | None:
        return code[2] if (code := _CLASS_IN_FILE.fullmatch(self.source)) else None

    @property
    def file(self) -> Path | None:
        path = expanded(self.source.removesuffix(f":{self.class_name}"))
        return {MYOPIC: None, PLURIBUS: _PLURIBUS_FILE}.get(self.source, path)

    @property
    def is_fitted(self) -> bool:
        return self.file is not None and not self.class_name

    def code(self) -> dict[str, str]:
        """A hash of each module that a user's class reaches."""
        return code_digests(self.file, self.class_name) if self.file and self.class_name else {}

    def require_usable(self) -> None:
        """Models and hands come from anywhere, so Python is never run on their word."""
        if not self.is_recorded or self.file is None:
            return
        if self.class_name or not self.file.is_file() or self._digest_now() != self.digest:
            raise InputError(
                f"the policy {self.source} is on record. Name it as game.agents.policy in a"
                " --configfile, unchanged since then"
            )

    def _digest_now(self) -> str:
        if self.file is None:
            return ""
        if not self.class_name and self.file.suffix != ".safetensors":
            raise ValueError(f"should be {MYOPIC}, {PLURIBUS}, FILE.py:NAME or FILE.safetensors")
        if not self.file.is_file():
            raise ValueError(f"{self.file} does not exist")
        if not self.class_name:
            return digest(file_sha256(self.file))
        try:
            own = [
                code for name, code in self.code().items() if name.split(".")[0] != "pokerbeliefs"
            ]
        except SyntaxError as error:
            raise ValueError(str(error)) from None
        return digest(str([self.class_name, *sorted(own)]))
