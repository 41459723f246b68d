"""What a reviewer does with any report."""

import re

import pytest

_BROKEN_LINKS = """links => links.map(link => link.hash.slice(1))
  .filter(name => !document.getElementById(name.replace("=", "-")))"""


def assert_report_can_be_checked(page, metrics):
    """Each claim leads to a figure, and its key to the rows of metrics that give its score."""
    assert not page.locator("#report a[href^='#']").evaluate_all(_BROKEN_LINKS)
    assert "Kamel" in page.inner_text("#about")
    claims = page.locator("#claims tr:has(.verdict)").all()
    assert claims
    for claim in claims:
        assert claim.locator("a[href^='#figure-']").count() == 1
        rows = metrics
        for part in claim.locator(".row-key").text_content().split(", "):
            column, cells = part.split("=")
            kind = float if metrics[column].dtype.kind in "if" else str
            rows = rows[rows[column].isin(map(kind, cells.split(" or ")))]
        assert len(rows) == rows["seed"].nunique()
        score = float(claim.locator("strong").inner_text())
        assert rows["value"].mean() == pytest.approx(score, abs=6e-4)
    wins = re.findall(r"it wins (\d+)", page.inner_text("#answer"))
    assert sum(map(int, wins)) == page.locator(".verdict.shown").count()
