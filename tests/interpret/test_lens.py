import numpy as np
import pytest
import torch

from pokerbeliefs.core.chances import kl_divergence
from pokerbeliefs.interpret.lens import (
    fit_lens,
    logit_lens,
    look_through,
    tuned_lens,
    viewed_decisions,
)
from pokerbeliefs.model.residual import read_all


@pytest.fixture(scope="module")
def read(model, betting):
    return read_all(model, viewed_decisions(betting, 0))


def test_the_last_layers_lens_is_the_models_output(model, betting, read, settings):
    quick = settings.lens.model_copy(update={"steps": 10})
    tuned = tuned_lens(model, read.layers, read.log_probabilities, betting.splits, quick)
    reading = viewed_decisions(betting, 0)
    with torch.no_grad():
        tokens = torch.tensor(reading.sequences[:1].padded())
        rows = np.flatnonzero(reading.sequence_of_row == 0)
        output = model(tokens).logits[0, reading.positions[rows]].log_softmax(dim=1)
    for lens in (logit_lens(model), tuned):
        seen = look_through(model, lens, read.layers[:, rows])
        assert np.allclose(seen[-1], output, atol=1e-3)
        assert not np.allclose(seen[0], output, atol=0.1)


def test_the_tuned_lens_undoes_a_change_of_basis(model, betting, read, settings):
    turn = np.linalg.qr(np.random.default_rng(0).standard_normal((32, 32), np.float32))[0]
    layers, test = np.stack([read.layers[-1] @ turn + 1] * 3), betting.splits == "test"
    tuned = fit_lens(model, layers, read.log_probabilities, betting.splits, settings.lens)
    plain, undone = (
        kl_divergence(np.exp(read.log_probabilities), look_through(model, lens, layers)[0])[test]
        for lens in (logit_lens(model), tuned)
    )
    assert undone.mean() < 0.01 * plain.mean()
