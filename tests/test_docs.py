import re
import tomllib

import pytest
import yaml
from support import ROOT

from pokerbeliefs.core.metrics import select
from pokerbeliefs.core.project import SHIPPED_MODELS

PAGES = [
    page
    for folder in (".", "config", "docs", *(f"resources/{name}" for name in SHIPPED_MODELS))
    for page in (ROOT / folder).glob("*.md")
]


def python_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.S)


@pytest.fixture
def after_a_default_run(model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (trained := tmp_path / "results/default/models/main-seed0/trained").parent.mkdir(parents=True)
    trained.symlink_to(model_folder)


@pytest.mark.slow
def test_the_code_in_the_released_docs_runs_unchanged(after_a_default_run):
    names = {}
    for block in python_in(ROOT / "tests/stored/version-1/docs.md"):
        exec(block, names)
    assert len(select(names["metrics"], analysis="probes", features="untrained"))
    assert set(names["draws"].labels) == {0, 1}
    assert names["beliefs"].ranges.shape[1:] == (6, 1326)


@pytest.mark.slow
def test_the_code_in_extending_md_runs(after_a_default_run):
    names = {}
    for block in python_in(ROOT / "docs/extending.md"):
        exec(block, names)
        assert "opponent_draw = " not in block or len(block.splitlines()) <= 15
    assert len(select(names["metrics"], analysis="probes", features="untrained"))
    assert set(names["draws"].labels) == {0, 1}
    scores = select(names["belief_metrics"], analysis="probes", metric="r2", probe="linear")
    r2 = scores.set_index(["features", "variant"])["value"]
    assert r2["never_updates", "natural"] > 0.85 > 0.3 > r2["trained", "less_prior"]
    assert names["logits"].shape == (1, 8, 80)


@pytest.mark.slow
def test_the_dataset_and_the_code_in_benchmark_md_run(command):
    page, names = ROOT / "docs/benchmark.md", {}
    (line,) = re.findall(r"^pokerbeliefs (dataset .*)", page.read_text(), re.M)
    assert command(*line.replace("2000", "300").split())[0] == 0
    for block in python_in(page):
        exec(block, names)
    assert len(names["rows"]) == len(names["posterior"]) == len(names["stream"])
    scores = select(names["metrics"], analysis="probes", variant="natural", metric="r2")
    r2 = scores.set_index("features")["value"]
    assert r2["trained"] > r2["mine"] > r2["shuffled"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()


def test_the_changelog_and_the_citation_have_the_packages_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    versions = re.findall(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text(), re.M)
    assert versions[0] == version
    assert version not in versions[1:]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version
