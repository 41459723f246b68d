import numpy as np
import pandas as pd
import pytest
import rtoml
import torch
from support.tables import hand_fields
from transformers import AutoModelForCausalLM, AutoTokenizer

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.core.project import SHIPPED_MODELS
from pokerbeliefs.hands.phh.writer import phh_fields, write_phh
from pokerbeliefs.hands.storage import write_hands

DEAL = "d dh p1 ????, d dh p2 7c2d, d dh p3 AsAd, d dh p4 ????, d dh p5 ????, d dh p6 ????"
PLAY = "p3 cbr 225, p4 cc, p5 f, p6 f, p1 f, p2 cc, d db Kh9s8s, p2 cc, p3 cbr 500, p4 f"
HAND = hand_fields(f"{DEAL}, {PLAY}", 6)
BLIND = hand_fields(f"{DEAL}, {PLAY}".replace("7c2d", "????").replace("AsAd", "????"), 6)


@pytest.fixture
def table(command, tmp_path):
    def run(file, *options, out="out.parquet"):
        status, printed = command("range", file, "--out", out, "--force", *options)
        assert status == 0
        return (pd.read_csv if out.endswith("csv") else pd.read_parquet)(tmp_path / out), printed

    return run


def test_the_file_has_the_models_own_chances_after_each_action_of_an_opponent(table, tmp_path):
    rtoml.dump(HAND, tmp_path / "hand.phh")
    rows, _ = table("hand.phh")
    assert list(rows) == ["hand", "step", "player", "holding", "observer", "model", "held"]
    moments = rows.groupby(["hand", "step", "player"])
    assert moments.size().to_dict() == {(1, 7, "p3"): 1326, (1, 8, "p4"): 1326, (1, 15, "p3"): 1326}
    assert moments["observer"].sum().tolist() == pytest.approx([1] * 3, abs=1e-4)
    assert rows[rows["held"]][["step", "holding"]].to_numpy().tolist() == [
        [7, "AsAd"],
        [15, "AsAd"],
    ]
    assert not rows[rows["holding"].str.contains("7c|2d")]["observer"].any()

    folder = SHIPPED_MODELS["pluribus"]  # As for any hand that we did not simulate.
    model, tokenizer = (
        kind.from_pretrained(folder) for kind in (AutoModelForCausalLM, AutoTokenizer)
    )
    seen = "<BOS> p1 ???? p2 7c2d p3 ???? p4 ???? p5 ???? p6 ???? p3 cbr 50% <ANS> p3"
    tokens = tokenizer([f"{seen} AsAd", f"{seen} AdAs"], return_tensors="pt")["input_ids"]
    with torch.no_grad():
        chances = model(tokens).logits[:, -3:-1].softmax(-1).gather(2, tokens[:, -2:, None])
    assert rows[rows["held"]]["model"].iloc[0] == pytest.approx(
        chances.prod(1).sum().item(), rel=1e-3
    )


def test_every_form_of_a_file_gives_the_same_numbers(table, hands, population, tmp_path):
    write_phh(hands[:4], tmp_path / "hands.phhs")
    write_hands(hands[:4], tmp_path / "hands.parquet")
    rows, _ = table("hands.phhs", "--seat", 2)
    for other in (
        table("hands.parquet", "--seat", 2),
        table("hands.phhs", "--seat", 2, out="a.csv"),
    ):
        pd.testing.assert_frame_equal(other[0], rows, check_dtype=False, rtol=1e-3)
    third = rows[rows["hand"] == 3].reset_index(drop=True)
    for file in ("hands.phhs", "hands.parquet"):
        alone, _ = table(file, "--seat", 2, "--number", 3)
        pd.testing.assert_frame_equal(alone, third, rtol=1e-3)

    actions = list(phh_fields(hands[:4]))[2]["actions"]
    ranges = Observer(hands, population).watch(2, 1).ranges
    for (step, player), own in third.groupby(["step", "player"]):
        assert actions[step - 1].startswith(f"{player} c")
        assert np.allclose(own["observer"], ranges[step - 1, int(player[1]) - 1])


def test_hands_keep_their_numbers_and_those_left_out_are_counted(table, tmp_path, caplog):
    illegal, folded = (hand_fields(f"{DEAL}, {action}", 6) for action in ("p4 f", "p3 f"))
    no_board = hand_fields(f"{DEAL}, {PLAY}".replace("Kh9s8s", "??????"), 6)
    mixed = [illegal, HAND | {"variant": "PO"}, BLIND, HAND, folded, no_board, HAND]
    rtoml.dump(dict(zip("abcdefg", mixed, strict=True)), tmp_path / "hands.phhs")
    rows, printed = table("hands.phhs")
    assert set(rows["hand"]) == {4, 7}
    assert printed.count("1 left out") == 3
    assert "5 hands read, 1 skipped (1 PO), 1 rejected" in caplog.text


def test_the_screen_charts_each_opponent_who_is_still_in(command, table, tmp_path):
    rtoml.dump(HAND, tmp_path / "hand.phh")
    status, printed = command("range", "hand.phh")
    lines = printed.splitlines()
    assert (status, lines[0]) == (0, "What p3 holds after step 15, as p2 sees it")
    assert printed.count("What p") == 1
    chart = np.array([line[1:].split() for line in lines[5:18]], float)
    last = table("hand.phh")[0].query("step == 15").set_index("holding")["model"]
    assert chart.shape == (13, 13)
    for cell, pattern in {(0, 0): "A.A.", (0, 1): r"A(.)K\1", (2, 1): r"K(.)Q(?!\1)."}.items():
        assert chart[cell] == pytest.approx(100 * last.filter(regex=pattern).sum(), abs=0.051)
    assert lines[20].startswith(f"{last.idxmax():<10}{last.max():8.2%}")
    assert any(line.startswith("AsAd") and line.endswith("held") for line in lines)


@pytest.mark.parametrize(
    ("hands_in_file", "options", "message"),
    [
        ([HAND], ["--model", "reference"], "not trained to say what a hidden player holds"),
        ([HAND], ["--model", "nowhere"], "nowhere is not a model folder"),
        ([HAND], ["--seat", 1], "p1's cards are not on record"),
        ([HAND], ["--seat", 9, "--out", "a.csv"], "p9's cards are not on record"),
        ([BLIND], ["--out", "a.parquet"], "no player's cards are on record"),
        ([HAND, HAND], [], "choose one with --number, or give --out"),
        ([HAND, HAND], ["--number", 3], "has no hand 3"),
    ],
)
def test_what_has_no_answer_gets_a_message(command, tmp_path, hands_in_file, options, message):
    rtoml.dump({str(key): hand for key, hand in enumerate(hands_in_file)}, tmp_path / "hands.phhs")
    assert message in command("range", "hands.phhs", *options)[0]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_folder_named_as_a_shipped_model_is_used_only_if_asked_for(
    command, model_folder, tmp_path
):
    rtoml.dump(HAND, tmp_path / "hand.phh")
    (tmp_path / "asked").symlink_to(model_folder)
    assert command("range", "hand.phh")[0] == 0
    assert "has no record" in command("range", "hand.phh", "--model", "asked")[0]
