import os

import numpy as np
import pytest
import torch
from support.oracles import pokerkit_states
from support.tables import rough_hands, written_hand
from transformers import AutoTokenizer, pipeline

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.core.tensor_files import write_tensors
from pokerbeliefs.hands.phh.writer import phh_fields
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.model.encoding import encode, in_view, with_gaps
from pokerbeliefs.model.storage import save_model
from pokerbeliefs.model.tokenizer import check_tokenizer, new_tokenizer
from pokerbeliefs.model.vocabulary import EOS, FIRST_ACTION, FIRST_SEAT, TOKENS, to_text
from pokerbeliefs.poker.events import BET_RAISE
from pokerbeliefs.poker.situation import size_total

SIZES = {0.3: "30%", 0.5: "50%", 0.75: "75%", 1: "100%", 1.5: "150%", 2.5: "250%"}
SHOWDOWN = "d dh p2 KsKd, d dh p1 AsAd, p2 cbr 250, p1 cbr 10000, p2 cc, p1 sm -, p2 sm"


def binned_text(fields):
    """The text form, worked out from PHH and pokerkit's pot."""
    words = ["<BOS>"]
    for action, state in zip(fields["actions"], pokerkit_states(fields), strict=False):
        parts = [word for word in action.split() if word not in ("d", "dh")]
        if "cbr" in parts:
            pot = state.total_pot_amount + state.checking_or_calling_amount
            fraction = (int(parts[2]) - max(state.bets)) / pot
            nearest = min(SIZES, key=lambda size: abs(np.log(size / fraction)))
            all_in = int(parts[2]) == state.max_completion_betting_or_raising_to_amount
            parts[2] = "all-in" if all_in else SIZES[nearest]
        words += parts
    return " ".join([*words, "<EOS>"])


def test_the_saved_tokenizer_reads_binned_phh_as_the_encoder_does(model_folder, population):
    tokenizer = AutoTokenizer.from_pretrained(model_folder)
    hands = rough_hands(population, 200, seed=4)
    texts = [binned_text(fields) for fields in phh_fields(hands)]
    assert tokenizer(texts)["input_ids"] == encode(hands).sequences.to_arrow().to_pylist()
    assert tokenizer.convert_ids_to_tokens(range(len(tokenizer))) == [*TOKENS, "<UNK>"]


@pytest.mark.parametrize("text", ["p11 f", "p1 cbr 300", "p1 Ax"])
def test_a_mistyped_word_cannot_pass_as_a_token(text, model):
    tokens = new_tokenizer()(text, return_tensors="pt")
    with pytest.raises(IndexError):
        model(**tokens)


def test_what_a_pipeline_writes_is_read_back_as_the_same_tokens():
    writer, prompt = pipeline("text-generation", str(REFERENCE_MODEL)), "<BOS> p1 AsKd p2 ???? p2"
    options = {"max_new_tokens": 12, "do_sample": False}
    (text,), (tokens,) = (writer(prompt, **options, return_tensors=flag) for flag in (None, True))
    real = [token for token in tokens["generated_token_ids"] if token != EOS]
    assert writer.tokenizer(text["generated_text"])["input_ids"] == real
    assert writer.tokenizer.model_max_length == 192


def test_saved_files_follow_the_umask(model, tmp_path):
    before = os.umask(0o027)
    try:
        save_model(model, tmp_path)
        write_tensors({"zero": torch.zeros(1)}, tmp_path / "probes.safetensors")
    finally:
        os.umask(before)
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o640}


def test_the_check_notices_a_tokenizer_that_disagrees(hands):
    tokenizer, sequences = new_tokenizer(), encode(hands[:5]).sequences
    check_tokenizer(tokenizer, sequences, "shard")
    tokenizer.add_tokens(["p1 "])
    with pytest.raises(InputError, match="disagree"):
        check_tokenizer(tokenizer, sequences, "shard")


def test_positions_point_at_each_action(hands):
    (sequences, positions), decisions = encode(hands), replay(hands).decisions
    at = sequences.offsets[decisions["hand"]] + positions[decisions["event"]]
    assert np.array_equal(sequences.tokens[at], FIRST_SEAT + decisions["seat"])
    assert np.array_equal(sequences.tokens[at + 1], FIRST_ACTION + decisions["kind"])


def test_size_tokens_lose_nothing_on_simulated_hands(hands):
    decisions = replay(hands[:500]).decisions
    for decision in decisions[decisions["kind"] == BET_RAISE]:
        total = size_total(decision, decision["size_bin"])
        assert total == hands.events["amount"][decision["event"]]


def test_a_view_hides_the_deal_but_not_a_show():
    viewed = in_view(encode(written_hand(SHOWDOWN)).sequences, np.array([1]))
    expected = "<BOS> p1 ???? p2 KsKd p2 cbr 75% p1 cbr all-in p2 cc p1 sm AsAd p2 sm"
    assert to_text(viewed.tokens) == expected


@pytest.mark.parametrize(("answered", "ending"), [(True, " cbr 75% <EOS>"), (False, "")])
def test_a_span_moves_behind_the_answer_token(answered, ending):
    hand = written_hand("d dh p1 AsAd, d dh p2 KsKd, p2 cbr 250, p1 f")
    gapped = with_gaps(encode(hand).sequences, np.array([8]), np.array([10]), answered)
    assert to_text(gapped.tokens) == f"<BOS> p1 AsAd p2 KsKd p2 <GAP> p1 f <EOS> <ANS>{ending}"
