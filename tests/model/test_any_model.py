"""Other architectures, and language models. The oracle is transformers' own forward pass."""

import json

import numpy as np
import pytest
import torch
from support.language_models import byte_pair_tokenizer, save_language_model
from transformers import AutoModelForCausalLM

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.interpret.lens import logit_lens, look_through
from pokerbeliefs.model.editing import edit_ends
from pokerbeliefs.model.folders import VOCABULARY_SIZE
from pokerbeliefs.model.network import new_learner, untrained_twin
from pokerbeliefs.model.storage import load_model, save_model
from pokerbeliefs.model.stream import activations, betting_readers, neuron_tap, read_all
from pokerbeliefs.model.vocabulary import BETTING, TOKENS, to_text

OTHERS = ("llama", "gpt_neox")


@pytest.fixture(scope="module")
def rows(betting):
    return betting[:40].from_random_seats(0)


def texts_of(rows):
    return [to_text(tokens) for tokens in rows.inputs().to_arrow().to_pylist()]


def learner_of(architecture):
    shape = {"layers": 2, "width": 32, "heads": 2, "mlp_width": 48, "weight_std": 0.3}
    return new_learner(load_settings(model=shape | {"architecture": architecture}).model, seed=0)


@torch.no_grad()
def word_log_chances(model, tokenizer, text):
    start, chances = len(tokenizer(text)["input_ids"]), []
    for word in ("f", "cc", "cbr"):
        ids = tokenizer(f"{text} {word}", return_tensors="pt")["input_ids"]
        logs = model(ids).logits[0, start - 1 : -1].log_softmax(dim=-1)
        chances.append(logs.gather(1, ids[0, start:, None]).sum().item())
    return chances


def test_the_snakefile_knows_the_vocabularys_size():
    assert len(TOKENS) == VOCABULARY_SIZE


@pytest.mark.parametrize("architecture", OTHERS)
@torch.no_grad()
def test_a_trained_architecture_is_saved_stock_and_read_as_transformers_reads_it(
    architecture, rows, tmp_path
):
    learner = learner_of(architecture).eval()
    save_model(learner.folded(), tmp_path)
    stock, model = AutoModelForCausalLM.from_pretrained(tmp_path), load_model(tmp_path)
    assert stock.config.model_type == architecture
    read = read_all(model, rows.points())
    for row, tokens in enumerate(rows.inputs().to_arrow().to_pylist()):
        theirs = stock(torch.tensor([tokens]), output_hidden_states=True)
        for layer in (0, 1):
            assert np.allclose(
                read.layers[layer, row], theirs.hidden_states[layer][0, -1], atol=1e-3
            )
        logs = theirs.logits[0, -1].log_softmax(dim=-1)
        assert np.allclose(read.log_probabilities[row], logs, atol=1e-3)
    torch.testing.assert_close(learner(torch.tensor([tokens])), theirs.logits, atol=1e-3, rtol=0)
    torch.testing.assert_close(untrained_twin(model).state_dict(), model.state_dict())
    assert activations(model, rows.points(), [neuron_tap(model, 1)]).shape == (1, 40, 48)


@pytest.mark.parametrize("architecture", OTHERS)
@torch.no_grad()
def test_edits_and_lenses_of_another_architecture_agree_with_its_forward_pass(architecture, rows):
    model, shift = learner_of(architecture).folded(), torch.linspace(-3, 3, 32)
    before, after = edit_ends(model, rows.inputs(), [(1, lambda stream, _: stream + shift)])
    lens = look_through(model, logit_lens(model), activations(model, rows.points()))
    assert np.allclose(lens[-1], before, atol=1e-3)

    def add(_module, _inputs, stream):
        stream[:, -1] += shift

    with model.base_model.layers[0].register_forward_hook(add):
        for row, tokens in enumerate(rows.inputs().to_arrow().to_pylist()):
            logs = model(torch.tensor([tokens])).logits[0, -1].log_softmax(dim=-1)
            assert np.allclose(after[row], logs, atol=1e-3)


@pytest.mark.parametrize("architecture", OTHERS)
@torch.no_grad()
def test_a_question_in_training_sees_only_the_hand_so_far(architecture):
    learner = learner_of(architecture).eval()
    branched = learner(torch.tensor([[1, 5, 30, 31, 4, 6]]), torch.tensor([[0, 1, 2, 3, 2, 3]]))
    alone = learner(torch.tensor([[1, 5, 4, 6]]))
    torch.testing.assert_close(branched[0, -1], alone[0, -1], atol=1e-4, rtol=0)


@pytest.mark.parametrize("architecture", ["gpt2", *OTHERS, "gemma2", "qwen3"])
@torch.no_grad()
def test_a_language_model_reads_text_and_is_scored_by_whole_words(architecture, rows, tmp_path):
    stock, tokenizer = save_language_model(tmp_path, architecture)
    assert len(tokenizer.tokenize(" cbr")) > 1
    read = read_all(load_model(tmp_path), rows.points())
    for row, text in list(enumerate(texts_of(rows)))[::4]:
        states = stock(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        assert np.allclose(read.layers[1, row], states.hidden_states[1][0, -1], atol=1e-3)
        expected = word_log_chances(stock, tokenizer, text)
        assert np.allclose(read.log_probabilities[row, BETTING], expected, atol=1e-3)


def test_an_edit_of_a_language_model_reaches_the_later_pieces_of_a_word(rows, tmp_path):
    stock, tokenizer = save_language_model(tmp_path)
    shift, model = torch.linspace(-3, 3, 32), load_model(tmp_path)
    before, after = edit_ends(model, rows.inputs(), [(1, lambda s, _: s + shift)], BETTING)
    for row, text in list(enumerate(texts_of(rows)))[::8]:
        assert np.allclose(before[row], word_log_chances(stock, tokenizer, text), atol=1e-3)

        def add(_module, _inputs, stream, at=len(tokenizer(text)["input_ids"]) - 1):  # noqa: B008
            stream[:, at] += shift

        with stock.model.layers[0].register_forward_hook(add):
            assert np.allclose(after[row], word_log_chances(stock, tokenizer, text), atol=1e-3)
    assert np.abs(after - before).mean() > 0.1


def test_a_language_models_twin_is_another_draw_and_survives_saving(rows, tmp_path):
    save_language_model(tmp_path / "lm")
    model = load_model(tmp_path / "lm")
    for weights in model.parameters():
        weights.data += 0.1
    save_model(twin := untrained_twin(model), tmp_path / "twin")
    ours, again = (activations(m, rows.points()) for m in (twin, load_model(tmp_path / "twin")))
    assert np.allclose(ours, again)
    assert not np.allclose(ours, activations(model, rows.points()), atol=0.05)


@pytest.mark.parametrize("architecture", OTHERS)
def test_a_step_at_right_angles_to_the_betting_readers_only_scales_their_logits(architecture):
    model = learner_of(architecture).folded().requires_grad_(False)
    norm = getattr(model.base_model, "norm", None) or model.base_model.final_layer_norm
    norm.weight.uniform_(0.5, 2)
    basis, (stream, step) = torch.linalg.qr(betting_readers(model).T).Q, torch.randn(2, 32)
    head = model.get_output_embeddings()
    before, after = (
        head(norm(s))[BETTING] for s in (stream, stream + step - basis @ basis.T @ step)
    )
    assert torch.cosine_similarity(before, after, dim=0) == pytest.approx(1, abs=1e-4)


def test_a_bare_language_model_is_never_given_our_ids(rows, tmp_path):
    with pytest.raises(InputError, match="another vocabulary"):
        activations(save_language_model(tmp_path)[0], rows.points())


def test_a_tokenizer_that_joins_a_seat_to_its_action_is_refused(tmp_path):
    save_language_model(tmp_path, tokenizer=byte_pair_tokenizer(splits_words=False))
    with pytest.raises(InputError, match="would give the action away"):
        load_model(tmp_path).spell(torch.tensor([[TOKENS.index(t) for t in ("<BOS>", "p3", "f")]]))


@pytest.mark.parametrize(
    ("architecture", "reason"), [("bert", "not causal"), ("granite", "gives other logits")]
)
def test_a_model_that_would_be_misread_is_refused(architecture, reason, tmp_path):
    save_language_model(tmp_path, architecture)
    with pytest.raises(InputError, match=reason):
        load_model(tmp_path)


def test_pickles_and_a_models_own_code_are_never_run(tmp_path):
    model, _ = save_language_model(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config |= {"model_type": "own", "auto_map": classes}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="its own code is not run"):
        load_model(tmp_path)
    assert not (tmp_path / "ran").exists()

    (tmp_path / "model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickled weights are not loaded"):
        load_model(tmp_path)


@pytest.mark.slow
def test_a_language_model_is_found_by_its_name_on_the_hub(rows):
    model = load_model("distilbert/distilgpt2")
    logs = read_all(model, rows[:3].points()).log_probabilities[2, BETTING]
    expected = word_log_chances(model.language_model, model.tokenizer, texts_of(rows)[2])
    assert np.allclose(logs, expected, atol=1e-3)
