import numpy as np
import pytest
import torch

from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.interpret.lens import (
    fit_lens,
    logit_lens,
    look_through,
    tuned_lens,
)
from pokerbeliefs.model.stream import read_all
from pokerbeliefs.studies.lens.run import compare_lenses


@pytest.fixture(scope="module")
def read(model, betting):
    return read_all(model, betting.from_random_seats(0).points())


def test_the_last_layers_lens_is_the_models_output(model, betting, read, settings):
    quick = settings.lens.model_copy(update={"steps": 10})
    tuned = tuned_lens(model, read.layers, read.log_probabilities, betting.splits, quick)
    reading = betting.from_random_seats(0).points()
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


@torch.no_grad()
def logit_lens_kl(model, rows, layer):
    """From transformers' own hidden states."""
    points = rows.points()
    outputs = model(torch.tensor(points.sequences.padded()), output_hidden_states=True)
    at = points.sequence_of_row, points.positions
    early = model.lm_head(model.transformer.ln_f(outputs.hidden_states[layer][at])).log_softmax(1)
    final = outputs.logits[at].log_softmax(1)
    return (final.exp() * (final - early)).sum(1).mean().item()


def test_the_lenses_are_compared_on_test_rows_beside_the_untrained_model(
    reference, untrained, betting, settings
):
    quick = settings.lens.model_copy(update={"steps": 100})
    rows, _ = compare_lenses(reference, untrained, betting, quick)
    scores = select(metrics_table(rows), variant="all", layer=3).set_index(["features", "metric"])[
        "value"
    ]
    test = betting.from_random_seats(quick.seed)[betting.of("test")]
    assert scores["logit_lens", "kl"] == pytest.approx(logit_lens_kl(reference, test, 3), rel=1e-3)
    assert scores["tuned_lens", "kl"] < 0.3 * scores["untrained", "kl"]
    for name in ("logit_lens", "untrained"):
        assert scores[name, "kl_gain"] == pytest.approx(
            scores[name, "kl"] - scores["tuned_lens", "kl"], abs=1e-5
        )
