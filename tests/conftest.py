import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from pokerbeliefs.cli import main
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.poker.agents import draw_styles

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def settings():
    return load_settings()


@pytest.fixture(scope="session")
def population(settings):
    return draw_styles(settings.game.agents)


@pytest.fixture(scope="session")
def hands(settings):
    return simulate(settings.game, 3000, seed=1, purpose="tests")


@pytest.fixture(scope="session")
def model():
    """Untrained, but with weights large enough that every token sways every later one."""
    from pokerbeliefs.model.network import new_learner

    shape = {"layers": 2, "width": 32, "heads": 2, "mlp_width": 32, "weight_std": 0.3}
    return new_learner(load_settings(model=shape).model, seed=0).folded()


@pytest.fixture(scope="session")
def model_folder(model, tmp_path_factory):
    from pokerbeliefs.model.storage import save_model

    folder = tmp_path_factory.mktemp("model")
    save_model(model, folder)
    return folder


@pytest.fixture(scope="session")
def reference():
    from pokerbeliefs.model.storage import load_model

    return load_model(REFERENCE_MODEL)


@pytest.fixture(scope="session")
def betting(hands, settings):
    from pokerbeliefs.probes.rows import betting_rows

    splits = {"fit": hands[:500], "validation": hands[500:600], "test": hands[600:750]}
    return betting_rows(splits, 192, settings.game.agents)


@pytest.fixture(scope="session")
def watched(hands, settings, population):
    """Rows with the observer's summaries."""
    from pokerbeliefs.beliefs.observer import Observer
    from pokerbeliefs.beliefs.summaries import summarise
    from pokerbeliefs.probes.rows import betting_rows, with_summaries

    splits = {"fit": hands[:250], "validation": hands[250:330], "test": hands[330:480]}
    stored = {name: summarise(Observer(part, population), 10, 0) for name, part in splits.items()}
    return with_summaries(betting_rows(splits, 192, settings.game.agents), stored)


@pytest.fixture(scope="session")
def matched(settings):
    from pokerbeliefs.probes.matched_histories import match_histories
    from pokerbeliefs.probes.settings import MatchSettings

    return match_histories(settings.game, MatchSettings(seed=0, hands=4000, pairs=150), 192)


@pytest.fixture(scope="session")
def cases(betting, hands, settings):
    """For edits of equity after the flop."""
    from pokerbeliefs.hands.baselines import fit_baseline
    from pokerbeliefs.probes.cases import card_cases
    from pokerbeliefs.probes.settings import SplitSizes
    from pokerbeliefs.probes.targets import TARGETS

    blind = fit_baseline("present_state", hands[:500], hands[500:600])([hands[600:750]])
    rows = SplitSizes(fit=1500, validation=150, test=300)
    sizes = settings.edits.model_copy(update={"rows": rows, "rollouts": 300})
    return card_cases(betting, blind, TARGETS["equity_postflop"], sizes)


@pytest.fixture(scope="session")
def untrained(reference):
    from pokerbeliefs.model.network import untrained_twin

    return untrained_twin(reference)


@pytest.fixture
def in_float32(monkeypatch):
    """As on a processor without bfloat16."""
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run the command; give its exit status or message, and its output."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["pokerbeliefs", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails on any console error, or any request for something else."""
    page, faults = browser.new_page(offline=True), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: _is_a_page(request) or faults.append(request.url))

    def open_page(path, width=1366):
        page.set_viewport_size({"width": width, "height": 768})
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def _is_a_page(request):
    return request.is_navigation_request() and request.url.startswith("file:")


@pytest.fixture(scope="session")
def phh_dataset():
    if not os.environ.get("PHH_DATASET"):
        pytest.skip("PHH_DATASET is not set")
    return Path(os.environ["PHH_DATASET"])
