"""What a GPU turns on, forced on here, so that it runs on a CPU."""

import numpy as np
import pytest
import torch

from pokerbeliefs.config import load_settings
from pokerbeliefs.core import devices
from pokerbeliefs.interpret.autoencoder import fit_autoencoder
from pokerbeliefs.interpret.lens import fit_lens, look_through
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.network import Learner, new_learner
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import read_all
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.curriculum import HandCurriculum
from pokerbeliefs.model.training.gradients import differentiator, set_gradients
from pokerbeliefs.model.training.trainer import train
from pokerbeliefs.probes.fitting import Problem, fit_probes
from pokerbeliefs.studies.patching.run import patch_hands
from pokerbeliefs.studies.patching.settings import PatchingSettings

pytestmark = pytest.mark.usefixtures("in_float32")

SHAPE = {"layers": 1, "width": 16, "heads": 2, "mlp_width": 16}


def _round_everything(monkeypatch):
    monkeypatch.setattr(devices, "_uses_bfloat16", lambda *_: True)


@pytest.fixture
def in_both_precisions(monkeypatch):
    def run(work):
        exact = work()
        _round_everything(monkeypatch)
        rounded = work()
        assert not np.array_equal(exact, rounded)
        return exact, rounded

    return run


def validation_losses(hands, asked=0, **training):
    settings = load_settings(
        model=SHAPE,
        examples={"questions": {"share": asked}},
        training={"validate_every": 3} | training,
    )
    curriculum = HandCurriculum([lambda: encode(hands[:420]).sequences], settings.examples, 192, 0)
    history = train(new_learner(settings.model, 0), curriculum, settings.training, 0)
    return history["validation_loss"].to_numpy()


def test_training_in_bfloat16(in_both_precisions, hands):
    exact, rounded = in_both_precisions(lambda: validation_losses(hands))
    assert rounded == pytest.approx(exact, rel=0.01)
    assert rounded[-1] < rounded[0]


@pytest.mark.parametrize("length", [1, 13, 16, 41])
def test_gradients_in_bfloat16_are_those_of_the_stock_model(monkeypatch, length):
    learner = new_learner(load_settings(model=SHAPE | {"weight_std": 0.2}).model, 0)
    tokens = torch.randint(80, (5, length + 1), generator=torch.Generator().manual_seed(0))
    stock = learner.folded()
    stock(tokens, labels=tokens).loss.backward()
    _round_everything(monkeypatch)
    weights = np.full((5, length), 1 / length, np.float32)
    batch = Batch(tokens[:, :-1].numpy(), tokens[:, 1:].numpy(), weights)
    set_gradients(learner, differentiator(learner), [batch], map)
    ours, theirs = (
        torch.cat([p.grad.flatten() for p in gpt2.parameters()]) for gpt2 in (learner.model, stock)
    )
    assert 0 < (ours - theirs).norm() < 0.1 * theirs.norm()


@pytest.mark.parametrize(
    ("instructions", "while_training"),
    [
        pytest.param(["avx512_bf16", "sse4a"], torch.bfloat16, id="Zen 5"),
        pytest.param(["sse4a"], torch.float32, id="Zen 3"),
        pytest.param(["avx512_bf16", "amx_bf16"], torch.bfloat16, id="Xeon"),
        pytest.param(["avx512_bf16"], torch.float32, id="Xeon without AMX"),
    ],
)
def test_a_cpu_rounds_only_while_it_trains_and_where_that_is_quicker(
    monkeypatch, instructions, while_training
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(instructions, True))
    for training, dtype in {True: while_training, False: torch.float32}.items():
        with devices.mixed_precision(torch.device("cpu"), training=training):
            assert (torch.eye(2) @ torch.eye(2)).dtype == dtype


@pytest.mark.slow
@pytest.mark.parametrize("asked", [0, 1])
def test_a_compiled_model_trains_as_the_plain_one_with_one_graph(hands, asked):
    """The backend traces as the default one does, but needs no C++ compiler."""
    graphs = torch._dynamo.utils.counters["stats"]
    graphs.clear()
    with torch.compiler.set_stance(force_backend="aot_eager"):
        compiled = validation_losses(hands, asked, compile=True)
    assert graphs["unique_graphs"] == 1
    assert compiled == pytest.approx(validation_losses(hands, asked), rel=1e-4)


@pytest.mark.parametrize("reading", [ReadPoints.at_ends, ReadPoints.pooled])
def test_activations_in_bfloat16(in_both_precisions, model, hands, reading):
    sequences = encode(hands[:30]).sequences
    exact, rounded = in_both_precisions(lambda: read_all(model, reading(sequences)).layers)
    assert np.linalg.norm(rounded - exact) < 0.05 * np.linalg.norm(exact)


def test_probes_in_bfloat16(in_both_precisions, settings):
    features = np.random.default_rng(0).standard_normal((900, 4), np.float32)
    problem = Problem(features[:, 0] ** 2, None, np.arange(600), np.arange(600, 800))
    fitting = settings.probes.fitting.model_copy(update={"hidden_width": 16, "batch_size": 32})
    _, rounded = in_both_precisions(
        lambda: fit_probes([features], problem, "mlp", fitting).outputs(
            [features], np.arange(800, 900)
        )
    )
    assert np.corrcoef(rounded.ravel(), problem.labels[800:])[0, 1] > 0.95


def test_autoencoders_in_bfloat16(in_both_precisions, settings):
    features = np.random.default_rng(0).standard_normal((500, 4), np.float32)
    sizes = {"latents": 16, "active": 4, "steps": 300, "batch_size": 32, "learning_rate": 0.02}
    coder = settings.autoencoder.model_copy(update=sizes)
    _, rounded = in_both_precisions(
        lambda: fit_autoencoder(features, coder).rebuild(torch.tensor(features)).numpy()
    )
    assert np.square(rounded - features).mean() < 0.1


def test_the_lens_in_bfloat16(in_both_precisions, model, hands, settings):
    sequences = encode(hands[:200]).sequences
    _, layers, outputs = read_all(model, ReadPoints.at_ends(sequences))
    quick = settings.lens.model_copy(update={"steps": 20, "batch_size": 32})
    fitted_on = layers, outputs, np.repeat(["fit", "validation"], 100), quick
    exact, rounded = in_both_precisions(
        lambda: look_through(model, fit_lens(model, *fitted_on), layers)
    )
    assert np.abs(np.exp(rounded) - np.exp(exact)).sum(axis=2).mean() < 0.05


def test_a_compiled_model_leaves_attention_free_to_be_flash_attention(model):
    """FlashAttention takes no mask, only a flag."""
    calls = []

    def note_attention(graph, _inputs):
        calls.extend(
            n.kwargs for n in graph.graph.nodes if "dot_product_attention" in str(n.target)
        )
        return graph

    tokens = torch.randint(80, (3, 9))
    compiled = torch.compile(Learner(model), backend=note_attention, dynamic=True)
    torch.testing.assert_close(compiled(tokens), model(tokens).logits)
    assert [(call["attn_mask"], call["is_causal"]) for call in calls] == [(None, True)] * 2


def test_patching_is_the_same_whatever_precision_activations_are_read_in(
    model, betting, monkeypatch
):
    def closed():
        return [
            row["value"] for row in patch_hands(model, betting, PatchingSettings(seed=0, pairs=10))
        ]

    exact = closed()
    _round_everything(monkeypatch)
    assert closed() == exact
