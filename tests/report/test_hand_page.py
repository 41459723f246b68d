import json
import re

import numpy as np
import pytest
import rtoml
from pokerkit import HandHistory
from support import RULE_CASES
from support.tables import hand_fields, written_hand

from pokerbeliefs.beliefs.ranges import GRID_PRIOR
from pokerbeliefs.choosing import Chooser
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.phh_reader import read_phh
from pokerbeliefs.hands.table_states import table_states
from pokerbeliefs.report.pages import HandPage, write_hand_page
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
    return lambda hand, seat=None: explain(
        reference, probes, players(hand.extras[0]), hand, seat, can_be_asked=seat is not None
    )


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
    assert (page.inner_text("#count"), page.is_disabled("#back")) == ("1 / 20", True)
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
    assert (
        page.locator(".chart i").count() == 5 * 3 * 169
    )  # The observer, the answer and the probe.
    assert page.locator(".chart .held").first.get_attribute("title").startswith("QQ")
    assert page.locator("#lens .track").count() == 5
    assert page.is_visible("#only-a-model")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for _ in range(15):
        page.keyboard.press("ArrowRight")
    assert (page.inner_text("#count"), page.is_disabled("#forward")) == ("20 / 20", True)


ALL_IN = f"{DEAL.format('QhQd')}, p3 cbr 10000, p4 f, p5 f, p6 f, p1 cc, p2 f, p3 sm -, p1 sm -"
RUNOUT = "d db Kd7h2s, d db 3c, d db Jh"


def go_to(page, step):
    page.evaluate(f"location.hash = 'step={step}'")
    page.wait_for_function(f"document.querySelector('#count').textContent.startsWith('{step} /')")


def test_the_pot_is_paid_and_the_button_and_all_ins_are_marked(page_of):
    page = page_of(f"{ALL_IN}, {RUNOUT}", "--seat", 1)
    go_to(page, 6)
    assert page.inner_text("#news") == "p1 calls 9,950 and is all in"
    assert page.locator(".seat:has(.all-in) b").all_inner_texts() == ["p1", "p3"]
    assert page.locator(".seat:has(.button) b").all_inner_texts() == ["p6"]
    assert "✓ what the player then did" in page.inner_text("#next")
    page.locator("#strip button").last.click()
    assert page.inner_text("#news") == "The pot is paid. p3 wins 20,100"
    assert page.locator(".stack").all_inner_texts() == ["0", "9,900", "20,100", *["10,000"] * 3]
    assert page.inner_text(".middle").endswith("pot 0")
    assert not page.locator(".all-in").count()


def test_a_bet_that_nobody_calls_goes_back(page_of):
    page = page_of(f"{DEAL.format('QhQd')}, p3 cbr 700, p4 f, p5 f, p6 f, p1 f, p2 f")
    go_to(page, 7)
    assert page.inner_text("#news") == "p2 folds. p3 takes back 600 that nobody called"
    assert page.inner_text(".middle").endswith("pot 250")
    page.click("#forward")
    assert page.inner_text("#news") == "The pot is paid. p3 wins 250"
    assert page.inner_text(".winner .stack") == "10,150"


def test_cards_that_are_not_on_record_are_not_shown_and_win_nothing(page_of):
    hidden = ALL_IN.replace("AsKs", "????").replace("p3 sm -", "p3 sm ????")
    page = page_of(f"{hidden}, {RUNOUT}")
    go_to(page, 8)
    assert page.inner_text("#news") == "p3 stays in, with cards not on record"
    page.locator("#strip button").last.click()
    assert "the pot is not paid" in page.inner_text("#news")


def test_real_hands_are_settled_as_their_files_say(command, tmp_path, visit, phh_dataset):
    command("explain", phh_dataset / "pluribus/30.phhs", "--number", 28, "--out", "hand.html")
    page = visit(tmp_path / "hand.html")
    assert page.inner_text("h1").startswith("30.phhs, hand [27]")
    page.locator("#strip button").last.click()
    assert page.inner_text(".winner .stack") == "20,250"
    states = table_states(read_phh(phh_dataset / "live/dwan-ivey-2009.phh"))
    assert states[-2]["pot"] == "1,109,500"


def chances_on(chart):
    titles = chart.locator("i").evaluate_all("squares => squares.map(square => square.title)")
    return {title.split(":")[0]: title.split()[1].rstrip("%,") for title in titles}


def test_charts_are_distributions_that_can_be_read_by_tap_and_by_keyboard(page_of):
    page = page_of(
        HAND.replace("AsKs", "KhKs").replace("3c", "Kc"), "--seat", 3, "--model", "asked"
    )
    go_to(page, 14)
    panel = page.locator(".range").first
    assert panel.locator(".when").inner_text() == "Read at step 13, just after it checks."
    for source in ("observer", "answer", "decoded"):
        chances = chances_on(panel.locator(f".{source}"))
        assert chances["KK"] == chances["AKs"] == "impossible"
        total = sum(float(chance) for chance in chances.values() if chance != "impossible")
        assert total == pytest.approx(100, abs=1.5)
    numbers = panel.locator(".observer output")
    assert numbers.inner_text().startswith("QQ: ")
    panel.locator(".answer i").first.click()
    aces = re.fullmatch(r"AA: ([\d.]+)%, ([\d.]+) . random", numbers.inner_text())
    assert float(aces[2]) == pytest.approx(float(aces[1]) / 100 / (6 / 1326), rel=0.1)
    page.keyboard.press("ArrowRight")
    assert (numbers.inner_text(), page.inner_text("#count")) == ("AKs: impossible", "14 / 20")
    assert "to impossible cards" in panel.locator(".answer output").inner_text()


@pytest.mark.parametrize("width", [1366, 375])
def test_each_opponent_keeps_its_place_and_no_caption_is_cut(page_of, width):
    page = page_of(HAND, "--seat", 3, width=width, names=["A player with quite a long name"] * 6)
    places = """() => {
      const origin = document.querySelector("#ranges").getBoundingClientRect();
      const boxes = [...document.querySelectorAll(".range")].map(e => e.getBoundingClientRect());
      return boxes.map(box => [box.x - origin.x, box.y - origin.y].map(Math.round));
    }"""
    cut = "captions => captions.filter(each => each.scrollWidth > each.clientWidth).length"
    first = page.evaluate(places)
    for step in (2, 7, 11, 20):
        go_to(page, step)
        assert np.allclose(page.evaluate(places), first, atol=1)
        assert not page.locator(".range h3, .when, .range output, #news").evaluate_all(cut)


def test_a_step_can_be_linked_and_survives_back(page_of, tmp_path):
    page = page_of(HAND)
    address = page.url
    for _ in range(3):
        page.click("#forward")
    assert page.url == f"{address}#step=4"
    (elsewhere := tmp_path / "elsewhere.html").write_text("<!doctype html>")
    page.goto(elsewhere.as_uri())
    page.go_back()
    assert (page.inner_text("#count"), page.input_value("#slider")) == ("4 / 20", "4")
    for wanted, shown in (("999", "20 / 20"), ("x", "1 / 20"), ("7", "7 / 20")):
        page.goto(elsewhere.as_uri())
        page.goto(f"{address}#step={wanted}")
        assert page.inner_text("#count") == shown


def test_the_rest_of_the_models_chances_is_shown_and_the_strip_finds_it(explained, tmp_path, visit):
    hand = explained(written_hand(HAND, 6))
    hand["steps"][8]["next"] |= {"model": [0, 0.01, 0], "observer": [0, 0.25, 0.75]}
    write_hand_page(HandPage(hand, "A hand", "a model"), tmp_path / "hand.html")
    page = visit(tmp_path / "hand.html")
    heights = page.locator("#strip i:first-child").evaluate_all("i => i.map(e => e.offsetHeight)")
    page.locator("#strip button").nth(int(np.argmax(heights))).click()
    assert page.inner_text("#disagreement b").startswith("Step 9, next action 99% apart")
    assert page.locator("#next .decoded").all_inner_texts() == ["0%", "1%", "0%", "99%"]


def test_a_players_name_with_html_stays_text(page_of):
    page = page_of(HAND, "--seat", 1, names=[MARKUP] * 6)
    page.click("#forward")
    assert page.inner_text("#news") == f"p3 {MARKUP} raises to 250"
    assert not page.locator("#injected, img").count()


def test_an_unfinished_hand_ends_on_the_prediction_that_predict_prints(page_of, command):
    page = page_of(f"{DEAL.format('QhQd')}, p3 cbr 250", "--seat", 4)
    page.click("#forward")
    assert (page.inner_text("#count"), page.locator(".taken").count()) == ("2 / 2", 0)
    assert "The record is unfinished" in page.inner_text("#news")
    folds = command("predict", "hand.phh", "--seat", 4)[1].splitlines()[1].split("%")[0]
    shown = page.locator("#next .decoded").first.inner_text().removesuffix("%")
    assert float(shown) == pytest.approx(float(folds), abs=0.56)


def test_no_hidden_card_and_no_later_event_reaches_a_reading(explained):
    steps = explained(written_hand(HAND, 6), 2)["steps"]
    other = explained(written_hand(f"{DEAL.format('6h6d')}, {PREFLOP}", 6), 2)["steps"]
    assert len(other) == 8
    assert "answer" in steps[1]["range_due"]
    for first, second in zip(steps, other, strict=False):
        for key in first.keys() & {"next", "range_due", "range_after"}:
            for name in first[key].keys() & {"model", "observer", "decoded", "answer", "lens"}:
                assert np.allclose(first[key][name], second[key][name], atol=2e-4)


def test_the_reference_models_readings_follow_the_truth(explained, hands):
    steps = [step for k in range(60) for step in explained(hands[k : k + 1])["steps"]]
    own = [step["next"]["own"] for step in steps if step.get("next", {}).get("own")]
    equity = [[reading[name] for reading in own] for name in ("equity", "decoded_equity")]
    assert np.corrcoef(*equity)[0, 1] > 0.85
    assert np.mean([r["rank"] == r["decoded_rank"] for r in own if "rank" in r]) > 0.6
    for name in ("range_due", "range_after"):
        grids = ([s[name][side] for s in steps if name in s] for side in ("observer", "decoded"))
        ratios = (np.log(np.clip(np.array(grid) / GRID_PRIOR, 1 / 16, 16)) for grid in grids)
        assert np.corrcoef(*map(np.ravel, ratios))[0, 1] > 0.6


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
    assert [float(stack.replace(",", "")) for stack in states[-1]["stacks"]] == [
        float(stack) for stack in [*history][-1].stacks
    ]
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
    monkeypatch.setattr(cache, "cache_entry", tmp_path.joinpath)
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
