import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from support.tables import written_hand
from transformers import AutoModelForCausalLM, AutoTokenizer

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.stream import activations, next_token_log_probabilities
from pokerbeliefs.model.stream_files import write_activations
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.probes.rows import decision_rows


def test_the_stream_and_logits_are_those_of_plain_transformers(model_folder, hands):
    plain = AutoModelForCausalLM.from_pretrained(model_folder).requires_grad_(False)
    tokenizer, ours = AutoTokenizer.from_pretrained(model_folder), load_model(model_folder)
    sequences = encode(hands[:150]).sequences
    last, pooled = (
        activations(ours, f(sequences)) for f in (ReadPoints.at_ends, ReadPoints.pooled)
    )
    predicted = next_token_log_probabilities(ours, ReadPoints.at_ends(sequences))
    for row in range(0, 150, 15):
        tokens = tokenizer(to_text(sequences[row : row + 1].tokens), return_tensors="pt")
        theirs = plain(**tokens, output_hidden_states=True)
        *earlier, final = torch.cat(theirs.hidden_states)
        assert np.allclose(last[:-1, row], torch.stack(earlier)[:, -1], atol=1e-4)
        assert np.allclose(pooled[:-1, row], torch.stack(earlier)[:, 1:].mean(dim=1), atol=1e-4)
        assert np.allclose(
            plain.transformer.ln_f(torch.tensor(last[-1, row])), final[-1], atol=1e-4
        )
        assert np.allclose(predicted[row], theirs.logits[0, -1].log_softmax(-1), atol=1e-4)


def test_streamed_files_and_shared_sequences_give_the_same_rows(model, hands, tmp_path):
    rows = decision_rows({"test": hands[:40]})
    write_activations(model, rows.points(), tmp_path)
    stored = [np.load(file) for file in sorted(tmp_path.glob("layer_*.npy"))]
    apart = activations(model, ReadPoints.at_ends(rows.inputs()))
    assert np.allclose(stored, apart, atol=1e-3)


def test_the_decision_site_sees_own_cards_but_no_hidden_card_or_later_event(model):
    def first_flop_decision(own, rival, later):
        opening = f"d dh p1 {own}, d dh p2 {rival}, p2 cc, p1 cc, d db 2c7h9c"
        hand = written_hand(f"{opening}, {later}")
        rows = decision_rows({"test": hand})
        shared = activations(model, rows.points())
        apart = activations(model, ReadPoints.at_ends(rows.inputs()))
        return np.stack([shared[:, 2], apart[:, 2]])

    base = first_flop_decision("AsAd", "KsKd", "p1 cc, p2 cc")
    showdown = "p1 cbr 9900, p2 cc, p1 sm -, p2 sm -, d db 3d"
    assert np.allclose(first_flop_decision("AsAd", "4h5h", "p1 cc, p2 cc"), base, atol=1e-4)
    assert np.allclose(first_flop_decision("AsAd", "4h5h", showdown), base, atol=1e-4)
    assert not np.allclose(first_flop_decision("As3d", "KsKd", "p1 cc, p2 cc"), base, atol=1e-2)


def test_a_sequence_beyond_the_context_is_refused(model, hands):
    long = encode(hands[:10]).sequences.pieces(np.array([0]), np.array([300]))
    with pytest.raises(InputError, match="300 tokens"):
        activations(model, ReadPoints.at_ends(long))


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def swap_two_cards(folder):
    def swap(tokenizer):
        vocabulary = tokenizer["model"]["vocab"]
        vocabulary["As"], vocabulary["2c"] = vocabulary["2c"], vocabulary["As"]

    edit_json(folder / "tokenizer.json", swap)


def drop_a_weight(folder):
    tensors = load_file(folder / "model.safetensors")
    del tensors["transformer.h.1.mlp.c_fc.weight"]
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})


def mark_as_future(folder):
    edit_json(folder / "config.json", lambda config: config.update(pokerbeliefs_format="model/9"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (swap_two_cards, "vocabulary"),
        (drop_a_weight, "lacks the weights.*c_fc"),
        (mark_as_future, "format model/9"),
        (shutil.rmtree, "not a model folder"),
    ],
)
def test_a_folder_that_does_not_fit_is_refused(model_folder, tmp_path, spoil, message):
    spoil(folder := shutil.copytree(model_folder, tmp_path / "copy"))
    with pytest.raises(InputError, match=message):
        load_model(folder)
