"""The files that pages are made from. This module is light, since the Snakefile reads it."""

from pathlib import Path
from typing import Any

import yaml

from pokerbeliefs.core.fingerprint import digest

ASSETS = Path(__file__).with_name("assets")


def read_asset(name: str) -> Any:
    return yaml.safe_load((ASSETS / name).read_bytes())


def assets_fingerprint(*patterns: str) -> str:
    files = sorted(file for pattern in patterns for file in ASSETS.glob(pattern))
    return digest("".join(file.read_text(encoding="utf-8") for file in files))
