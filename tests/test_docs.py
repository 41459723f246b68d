import re

import pytest
from support import ROOT

from pokerbeliefs.core.metrics import select

PAGES = [
    page
    for folder in (".", "config", "docs", "resources/reference")
    for page in (ROOT / folder).glob("*.md")
]


def test_the_code_in_extending_md_runs(model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (trained := tmp_path / "results/default/models/main-seed0/trained").parent.mkdir(parents=True)
    trained.symlink_to(model_folder)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S):
        exec(block, names)
    assert len(select(names["metrics"], analysis="probes", features="untrained"))
    assert set(names["draws"].labels) == {0, 1}
    assert names["logits"].shape == (1, 8, 80)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
