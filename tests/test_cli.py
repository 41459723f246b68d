import re
import shutil
import subprocess
import sys
from importlib import metadata

import pytest
import rtoml
import torch
from support import ROOT, RULE_CASES
from support.tables import assert_same_hands, hand_fields
from transformers import AutoTokenizer

from pokerbeliefs.config import load_settings
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.record import ModelRecord, write_record

DEAL = "d dh p1 AsAd, d dh p2 KsKd"
CARD, SIZE = "[2-9TJQKA][cdhs]", r"\d+%|all-in"
MOVE = f"f|cc|cbr ({SIZE})"
TABLE = "d dh p1 ????, d dh p2 7c2d, d dh p3 <GAP>, d dh p4 KsKd, d dh p5 ????, d dh p6 ????"


@pytest.fixture
def predict(command, model_folder, tmp_path):
    def run(actions, *options):
        (tmp_path / "hand.phh").write_text(rtoml.dumps(hand_fields(actions)))
        return command("predict", "hand.phh", "--model", model_folder, *options)

    return run


def test_simulate_export_and_import_agree(command, tmp_path):
    for out in ("a.parquet", "a.phhs"):
        assert command("simulate", "--hands", 50, "--seed", 3, "--players", 4, "--out", out)[0] == 0
    assert command("export", "a.parquet", "--out", "b.phhs")[0] == 0
    assert (tmp_path / "a.phhs").read_text() == (tmp_path / "b.phhs").read_text()
    assert len(rtoml.load(tmp_path / "b.phhs")["50"]["finishing_stacks"]) == 4
    imported = command("import", "b.phhs", "--out", "b.parquet")
    assert imported == (0, "50 hands read, 0 skipped, 0 rejected\n")
    assert_same_hands(read_hands(tmp_path / "a.parquet"), read_hands(tmp_path / "b.parquet"))


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (["broken.phh"], "1 files not read to their end.*broken.phh: it is not TOML.*line 2"),
        ([RULE_CASES / "out_of_turn.phh"], "0 hands read, 0 skipped, 1 rejected"),
        (["missing"], "missing does not exist"),
    ],
)
def test_a_failed_import_says_why_and_leaves_the_old_output(
    command, tmp_path, caplog, paths, message
):
    (tmp_path / "broken.phh").write_text("variant = 'NT'\nantes = [0, 0 x")
    (tmp_path / "out.parquet").write_text("earlier work")
    status, _ = command("import", *paths, "--out", "out.parquet", "--force")
    assert re.search(message, status + caplog.text, re.DOTALL)
    assert (tmp_path / "out.parquet").read_text() == "earlier work"
    assert len(list(tmp_path.iterdir())) == 2


def test_predict_prints_the_models_own_probabilities(predict, model, model_folder):
    status, printed = predict(f"{DEAL}, p2 cbr 250", "--seat", 1)
    seen, *lines = printed.splitlines()
    assert (status, seen) == (0, "<BOS> p1 AsAd p2 ???? p2 cbr 75% p1")
    tokenizer = AutoTokenizer.from_pretrained(model_folder)
    chances = torch.softmax(model(**tokenizer(seen, return_tensors="pt")).logits[0, -1], 0)
    assert lines[1] == f"{chances[tokenizer.convert_tokens_to_ids('cc')]:7.1%}  cc"


@pytest.mark.parametrize(
    ("actions", "seen", "form"),
    [
        ("p2 <GAP>, p1 cc", "p2 <GAP> p1 cc <ANS>", MOVE),
        ("p2 cbr <GAP>, p1 f", "p2 cbr <GAP> p1 f <EOS> <ANS>", SIZE),
        ("p2 cc, <GAP>, p2 f", "p2 cc <GAP> p2 f <EOS> <ANS>", f"p1 ({MOVE})"),
        ("p2 cc, p1 cc, d db <GAP>, p1 cc", "p2 cc p1 cc db <GAP> p1 cc <ANS>", f"({CARD}){{3}}"),
        ("p2 cc, p1 cc, d db <GAP>", "p2 cc p1 cc db", f"({CARD}){{3}}"),
        ("p2 cc, p1 <GAP>", "p2 cc p1", MOVE),
    ],
)
def test_predict_fills_a_gap_with_what_can_stand_there(predict, actions, seen, form):
    status, printed = predict(f"{DEAL}, {actions}")
    text, answer, *_, share = printed.splitlines()
    assert (status, text) == (0, f"<BOS> p1 AsAd p2 KsKd {seen}")
    assert re.fullmatch(f"Answer: ({form})", answer)
    cards = re.findall(CARD, f"{text} {answer}")
    assert len(cards) == len(set(cards))
    # The form must not hide that this model is untrained.
    assert int(re.search(r"(\d+)%", share)[1]) < 50


@pytest.fixture
def recorded(model_folder, tmp_path):
    """The model's folder, with a record of having been trained on such examples."""

    def folder(examples):
        copy = shutil.copytree(model_folder, tmp_path / "model")
        if examples is not None:
            recipe = load_settings(examples=examples).recipes()["main", 0].model_dump(mode="json")
            write_record(ModelRecord(game=None, recipe=recipe, train_on="simulated"), [], copy)
        return copy

    return folder


@pytest.fixture
def ask(command, tmp_path):
    def run(actions, *options, players=6):
        (tmp_path / "hand.phh").write_text(rtoml.dumps(hand_fields(actions, players)))
        return command("predict", "hand.phh", *options)

    return run


def test_predict_names_hidden_cards_from_the_first_seat_with_known_ones(ask):
    status, printed = ask(f"{TABLE}, p3 cbr 225, p4 cbr 750, p5 f, p6 f, p1 f, p2 f, p3 cbr 2300")
    seen, answer, _, *likeliest = printed.splitlines()
    assert status == 0
    assert seen.startswith("<BOS> p1 ???? p2 7c2d p3 ???? p4 ???? p5 ???? p6 ???? p3 cbr 50%")
    assert seen.endswith("p3 cbr 100% <ANS> p3")
    holdings = [line.split()[1] for line in likeliest]
    assert answer == f"Answer: {holdings[0]}"
    # After four bets, only strong hands are likely.
    assert all(re.fullmatch(r"(.).\1.|A.[KQ].", holding) for holding in holdings), holdings


@pytest.mark.parametrize("options", [[], ["--model", "reference"], ["--model", "asked"]])
def test_a_shipped_model_deals_a_flop(ask, options):
    hand = f"{TABLE.replace('<GAP>', '????')}, p3 f, p4 cc, p5 f, p6 f, p1 f, p2 cc, d db <GAP>"
    lines = ask(hand, "--seat", 2, *options)[1].splitlines()
    assert re.fullmatch(f"Answer: ({CARD}){{3}}", lines[1])
    assert int(re.search(r"(\d+)%", lines[-1])[1]) > 70


def test_predict_asks_before_the_player_shows(ask):
    shown = "p3 cbr 10000, p4 cc, p5 f, p6 f, p1 f, p2 f, p4 sm KsKd, p3 sm AsAd"
    seen = ask(f"{TABLE}, {shown}", "--seat", 4)[1].splitlines()[0]
    assert seen.endswith("p4 sm KsKd <ANS> p3")
    assert "As" not in seen


@pytest.mark.parametrize("seat", [1, 3])
def test_predict_asks_for_hidden_cards_only_from_a_seat_that_sees_its_own(ask, seat):
    assert "from the seat of another player" in ask(f"{TABLE}, p3 cc", "--seat", seat)[0]


@pytest.mark.parametrize(
    ("examples", "actions", "options", "message"),
    [
        ({}, "d dh p1 <GAP>, d dh p2 KsKd", [], "what a hidden player holds. Try --model asked"),
        ({}, f"{DEAL}, p2 cc, p1 cc, d db <GAP>", [], "not trained to deal the board"),
        ({"infill_share": 0}, f"{DEAL}, p2 <GAP>, p1 cc", [], "not trained to fill a gap"),
        ({"infill_share": 1}, DEAL, [], "not trained to predict the next action"),
        ({"seat_view_share": [0, 0]}, DEAL, ["--seat", 2], "not trained on hands seen from one"),
        (None, "d dh p1 <GAP>, d dh p2 KsKd", [], "has no record of being trained to say"),
    ],
)
def test_a_model_is_not_asked_what_it_never_learned(
    ask, recorded, examples, actions, options, message
):
    assert message in ask(actions, "--model", recorded(examples), *options, players=2)[0]


def test_a_model_that_never_learned_sizes_gives_none(ask, recorded):
    printed = ask(DEAL, "--model", recorded({"loss_weights": {"size": 0}}), players=2)[1]
    assert [line.split(maxsplit=1)[1] for line in printed.splitlines()[1:]] == [
        "f",
        "cc",
        "cbr",
        "anything else",
    ]


def test_a_model_of_the_papers_objective_fills_in_hole_cards(ask, recorded):
    folder = recorded({"infill_share": 1, "loss_weights": {"infilled_hole_card": 1}})
    printed = ask("d dh p1 <GAP>, d dh p2 KsKd, p2 f", "--model", folder, players=2)[1]
    assert printed.splitlines()[0] == "<BOS> p1 <GAP> p2 KsKd p2 f <EOS> <ANS>"


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (f"{DEAL}, p2 f", "no player is due"),
        (f"{DEAL}, p1 f", "not this player's turn"),
        (f"{DEAL}, <GAP>, <GAP>", "one <GAP>"),
        (f"{DEAL}, p1 <GAP>", "nothing in the <GAP>"),
    ],
)
def test_predict_refuses_what_is_no_question(predict, actions, message):
    assert message in predict(actions)[0]


def test_help_imports_nothing_heavy():
    code = "import sys, pokerbeliefs.cli; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    "words",
    [
        ("simulate", "--hands", 5, "--seed", 0, "--out", "real.phhs"),
        ("import", RULE_CASES / "board_plays.phh", "--out", "real.parquet"),
        ("export", ROOT / "tests/stored/version-1/hands.parquet", "--out", "real.phhs"),
        ("explain", RULE_CASES / "board_plays.phh", "--out", "real.html"),
        ("range", RULE_CASES / "board_plays.phh", "--out", "real.csv"),
    ],
    ids=lambda words: words[0],
)
def test_no_command_replaces_a_file_unless_forced(command, tmp_path, words):
    (out := tmp_path / words[-1]).write_text("years of hands")
    assert command(*words)[0] == f"Error: {out.name} exists already. Add --force to replace it"
    assert out.read_text() == "years of hands"
    assert command(*words, "--force")[0] == 0
    assert out.read_bytes() != b"years of hands"


def test_the_version_and_the_help_of_run_are_ours_and_short(command):
    assert command("--version") == (0, f"pokerbeliefs {metadata.version('pokerbeliefs')}\n")
    status, printed = command("run", "--help")
    assert (status, "config/reference.yaml" in printed) == (0, True)
    assert len(printed.splitlines()) < 25
