import subprocess
import sys

import pytest
import rtoml
import torch
from support import ROOT, RULE_CASES
from support.tables import assert_same_hands, hand_fields
from transformers import AutoTokenizer

from pokerbeliefs.hands.storage import read_hands

DEAL = "d dh p1 AsAd, d dh p2 KsKd"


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
        ([RULE_CASES, "broken.phh"], "broken.phh cannot be read.*line 2"),
        ([RULE_CASES / "out_of_turn.phh"], "0 hands read, 0 skipped, 1 rejected"),
        (["missing"], "missing does not exist"),
    ],
)
def test_a_failed_import_says_why_and_leaves_the_old_output(command, tmp_path, paths, message):
    (tmp_path / "broken.phh").write_text("variant = 'NT'\nantes = [0, 0 x")
    (tmp_path / "out.parquet").write_text("earlier work")
    status, _ = command("import", *paths, "--out", "out.parquet", "--force")
    assert pytest.RaisesExc(match=f"(?s){message}").matches(Exception(status)), status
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
    ("actions", "seen"),
    [
        (f"{DEAL}, p2 <GAP>, p1 cc", "p1 AsAd p2 KsKd p2 <GAP> p1 cc"),
        (f"{DEAL}, p2 cbr <GAP>, p1 f", "p1 AsAd p2 KsKd p2 cbr <GAP> p1 f <EOS>"),
        (f"{DEAL}, p2 cc, <GAP>, p2 f", "p1 AsAd p2 KsKd p2 cc <GAP> p2 f <EOS>"),
        (f"{DEAL}, p2 cc, p1 cc, d db <GAP>", "p1 AsAd p2 KsKd p2 cc p1 cc db <GAP>"),
        ("d dh p1 <GAP>, d dh p2 KsKd, p2 f", "p1 <GAP> p2 KsKd p2 f <EOS>"),
    ],
)
def test_predict_puts_a_gap_to_the_model(predict, actions, seen):
    status, printed = predict(actions)
    assert (status, printed.splitlines()[0]) == (0, f"<BOS> {seen} <ANS>")
    assert printed.splitlines()[1].startswith("Answer:")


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
    ],
    ids=lambda words: words[0],
)
def test_no_command_replaces_a_file_unless_forced(command, tmp_path, words):
    (out := tmp_path / words[-1]).write_text("years of hands")
    assert command(*words)[0] == f"Error: {out.name} exists already. Add --force to replace it"
    assert out.read_text() == "years of hands"
    assert command(*words, "--force")[0] == 0
    assert out.read_bytes() != b"years of hands"
