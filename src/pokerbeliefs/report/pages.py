"""Self-contained HTML from the templates, styles and scripts in `assets/`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pokerbeliefs.core.files import replacing
from pokerbeliefs.report.catalogue import ASSETS


class HandPage(NamedTuple):
    hand: dict[str, Any]
    """From `explain`."""
    title: str
    model: str
    cautions: Sequence[str] = ()


def write_page(template: str, path: Path, **values: Any) -> None:
    """Every value is escaped."""
    templates = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    with replacing(path) as draft:
        draft.write_text(templates.get_template(template).render(values), encoding="utf-8")


def write_hand_page(page: HandPage, path: Path, report: str | None = None) -> None:
    """`report` is a relative link to the report that the hand belongs to."""
    write_page("hand.html", path, page=page, report=report)
