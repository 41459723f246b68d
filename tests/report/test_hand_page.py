import json

import numpy as np
import pytest
import rtoml
from pokerkit import HandHistory
from support import RULE_CASES
from support.tables import hand_fields, written_hand

from pokerbeliefs.choosing import Chooser
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.phh_reader import read_phh
from pokerbeliefs.hands.table_states import table_states
from pokerbeliefs.studies.hand_pages import cache
from pokerbeliefs.studies.hand_pages.run import explain
from pokerbeliefs.studies.hand_pages.settings import PageProbeHands, PageProbeRecipe

MARKUP = '</script><img src=x onerror="console.error(1)"><b id="injected">'
DEAL = "d dh p1 {}, d dh p2 7c2d, d dh p3 AsKs, d dh p4 8c3d, d dh p5 9c4d, d dh p6 Tc5d"
PREFLOP = "p3 cbr 250, p4 f, p5 f, p6 f, p1 cbr 850, p2 f, p3 cc"
LATER = (
    "d db Kd7h2s, p1 cbr 900, p3 cc, d db 3c, p1 cc, p3 cc, d db Jh, p1 cc, p3 cc, p1 sm -, p3 sm -"
)
HAND = f"{DEAL.format('QhQd')}, {PREFLOP}, {LATER}"


@pytest.fixture(scope="module")
def explained(reference, settings):
    probes = cache.find_page_probes(reference, REFERENCE_MODEL, PageProbeRecipe.of(settings))
    players = Chooser().players
    return lambda hand, seat=None: explain(reference, probes, players(hand.extras[0]), hand, seat)


@pytest.fixture
def page_of(command, tmp_path, visit):
    def run(actions, *options, width=1366, names=("",) * 6):
        (tmp_path / "hand.phh").write_text(
            rtoml.dumps(hand_fields(actions, 6) | {"players": list(names)})
        )
        assert command("explain", "hand.phh", "--out", "hand.html", *options)[0] == 0
        return visit(tmp_path / "hand.html", width)

    return run


@pytest.mark.parametrize("width", [1366, 375])
def test_buttons_and_arrow_keys_step_through_the_hand(page_of, width):
    page = page_of(HAND, "--seat", 3, width=width)
    assert (page.inner_text("#count"), page.is_disabled("#back")) == ("1 / 19", True)
    page.click("#forward")
    assert page.inner_text("#news") == "p3 raises to 250"
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#news") == "p1 bets 900"
    assert page.inner_text("#next h2") == "What will p3 do?"
    assert page.inner_text(".middle").split() == ["K♦7♥2♠", "pot", "2,700"]
    assert page.locator(".card:not(.hidden)").count() == 5
    assert page.locator("#own .now td").nth(4).inner_text() == "pair"
    assert page.locator(".chart i").count() == 2 * 169
    assert page.locator(".chart .held").first.get_attribute("title").startswith("QQ")
    assert page.locator("#lens .track").count() == 5
    assert page.is_visible("#only-a-model")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for _ in range(15):
        page.keyboard.press("ArrowRight")
    assert (page.inner_text("#count"), page.is_disabled("#forward")) == ("19 / 19", True)


def test_a_players_name_with_html_stays_text(page_of):
    page = page_of(HAND, "--seat", 1, names=[MARKUP] * 6)
    page.click("#forward")
    assert page.inner_text("#news") == f"p3 {MARKUP} raises to 250"
    assert not page.locator("#injected, img").count()


def test_an_unfinished_hand_ends_on_the_prediction_that_predict_prints(page_of, command):
    page = page_of(f"{DEAL.format('QhQd')}, p3 cbr 250", "--seat", 4)
    page.click("#forward")
    assert (page.inner_text("#count"), page.locator(".taken").count()) == ("2 / 2", 0)
    folds = command("predict", "hand.phh", "--seat", 4)[1].splitlines()[1].split("%")[0]
    shown = page.locator("#next .decoded").first.inner_text().removesuffix("%")
    assert float(shown) == pytest.approx(float(folds), abs=0.56)


def test_no_hidden_card_and_no_later_event_reaches_a_reading(explained):
    steps = explained(written_hand(HAND, 6), 2)["steps"]
    other = explained(written_hand(f"{DEAL.format('6h6d')}, {PREFLOP}", 6), 2)["steps"]
    assert len(other) == 8
    for first, second in zip(steps, other, strict=False):
        for key in first.keys() & {"next", "range_due", "range_after"}:
            for name in first[key].keys() & {"model", "observer", "decoded", "lens"}:
                assert np.allclose(first[key][name], second[key][name], atol=0.011)


def test_the_reference_models_readings_follow_the_truth(explained, hands):
    steps = [step for k in range(60) for step in explained(hands[k : k + 1])["steps"]]
    own = [step["next"]["own"] for step in steps if step.get("next", {}).get("own")]
    equity = [[reading[name] for reading in own] for name in ("equity", "decoded_equity")]
    assert np.corrcoef(*equity)[0, 1] > 0.85
    assert np.mean([r["rank"] == r["decoded_rank"] for r in own if "rank" in r]) > 0.6
    for name in ("range_due", "range_after"):
        charts = ([s[name][side] for s in steps if name in s] for side in ("observer", "decoded"))
        assert np.corrcoef(*map(np.ravel, charts))[0, 1] > 0.6


@pytest.mark.filterwarnings("ignore:::pokerkit")
@pytest.mark.parametrize("name", ["three_side_pots", "decimal_amounts", "straddle_order"])
def test_stacks_are_pokerkits_while_players_are_due(name):
    with (RULE_CASES / f"{name}.phh").open("rb") as file:
        history = HandHistory.load(file)
    theirs = [
        list(map(float, state.stacks))
        for state, action in history.state_actions
        if action and state.actor_index is not None
    ]
    states = table_states(read_phh(RULE_CASES / f"{name}.phh"))
    ours = [[float(stack.replace(",", "")) for stack in state["stacks"]] for state in states]
    assert theirs
    assert all(stacks in ours for stacks in theirs)


@pytest.mark.parametrize("source", ["pluribus", "online", "live"])
def test_real_hands_are_explained(explained, phh_dataset, source):
    hands = read_phh(phh_dataset / source)
    for hand in np.linspace(0, len(hands) - 1, 25).astype(int):
        explanation = explained(hands[hand : hand + 1])
        assert not explanation["simulated"]
        assert '"next"' in json.dumps(explanation, allow_nan=False)


def test_another_models_probes_are_fitted_once_and_never_borrowed(
    model, settings, monkeypatch, tmp_path
):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    recipe = PageProbeRecipe.of(settings).model_copy(
        update={"hands": PageProbeHands(fit=40, validation=20)}
    )
    fitted = cache.find_page_probes(model, REFERENCE_MODEL, recipe)
    assert fitted.maps["lens"].weight.shape == (3, 32, 32)
    monkeypatch.delattr(cache, "new_page_probes")
    assert cache.find_page_probes(model, tmp_path, recipe).layers == fitted.layers


@pytest.mark.parametrize(
    ("actions", "options", "message"),
    [
        (HAND, ["--seat", 7], "has no p7"),
        (HAND, ["--number", 2], "has no hand 2"),
        (HAND.replace("Jh", "??").partition(", p1 sm")[0], [], "unknown board card"),
        (HAND.replace("p4 f, ", ""), [], "not this player's turn"),
    ],
)
def test_what_cannot_be_explained_is_refused(command, tmp_path, actions, options, message):
    (tmp_path / "hand.phh").write_text(rtoml.dumps(hand_fields(actions, 6)))
    assert message in command("explain", "hand.phh", "--out", "hand.html", *options)[0]
    assert not (tmp_path / "hand.html").exists()
