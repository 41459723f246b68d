"""What the studies declare in their `claims.yaml`. This is light, since the Snakefile reads it."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pokerbeliefs.core.fingerprint import digest
from pokerbeliefs.core.project import STUDIES

ASSETS = Path(__file__).with_name("assets")


class Catalogue(NamedTuple):
    """Everything is in the order of the report."""

    groups: dict[str, dict[str, str]]
    """Each one's `title` and `finding`."""
    claims: list[dict[str, Any]]
    headings: dict[str, str]
    figures: dict[str, dict[str, str]]
    """Each one's `study`, `heading` and `caption`."""
    features: dict[str, tuple[str, str]]
    """The label and the colour of each value of that column."""
    headlines: dict[str, dict[str, Any]]
    """The key of each line of summary.txt."""
    compared: dict[str, dict[str, Any]]
    """The key of each score by which recipes are compared. Higher is better."""


@cache
def catalogue() -> Catalogue:
    outline = yaml.safe_load((ASSETS / "outline.yaml").read_bytes())
    groups, headings, features = outline["groups"], outline["headings"], outline["features"]
    studies = {
        file.parent.name: yaml.safe_load(file.read_bytes())
        for file in STUDIES.glob("*/claims.yaml")
    }
    claims: list[dict[str, Any]] = []
    figures: dict[str, dict[str, str]] = {}
    headlines: dict[str, dict[str, Any]] = {}
    compared: dict[str, dict[str, Any]] = {}
    for name, study in sorted(studies.items(), key=lambda item: (item[1]["order"], item[0])):
        if taken := features.keys() & study.get("features", {}):
            raise ValueError(f"the study {name} labels {sorted(taken)} a second time")
        features |= study.get("features", {})
        claims += study.get("claims", [])
        headlines |= study.get("headlines", {})
        compared |= study.get("compared", {})
        figures |= {figure: about | {"study": name} for figure, about in study["figures"].items()}
    claims.sort(key=lambda claim: list(groups).index(claim["group"]))
    figures = dict(
        sorted(figures.items(), key=lambda item: list(headings).index(item[1]["heading"]))
    )
    return Catalogue(groups, claims, headings, figures, features, headlines, compared)


def assets_fingerprint(*patterns: str) -> str:
    files = sorted(file for pattern in patterns for file in ASSETS.glob(pattern))
    return digest("".join(file.read_text(encoding="utf-8") for file in files))
