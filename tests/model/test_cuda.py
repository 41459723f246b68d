"""What only a real GPU can show. Without one these are skipped."""

import numpy as np
import pytest
import torch

from pokerbeliefs.config import load_settings
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.training.checkpoints import Checkpoints
from pokerbeliefs.model.training.curriculum import HandCurriculum
from pokerbeliefs.model.training.gradients import differentiator
from pokerbeliefs.model.training.trainer import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def start(hands, model, asked=0):
    settings = load_settings(
        model={"layers": 2, "weight_std": 0.1} | model,
        examples={"questions": {"share": asked}, "seat_view_share": [0.7, 0.7], "most_steps": 6},
        training={"validate_every": 3, "checkpoint_every": 3},
    )
    sequences = encode(hands[:600]).sequences
    return settings, HandCurriculum(
        [lambda: sequences], settings.examples, settings.model.context, 0
    )


@pytest.mark.usefixtures("in_float32")
@pytest.mark.parametrize(("asked", "context"), [(0, 192), (1, 192), (0, 69)])
def test_replayed_gradients_are_those_of_the_cpu(hands, asked, context):
    settings, curriculum = start(hands, {"context": context}, asked)
    on_cpu, on_gpu = (
        differentiator(new_learner(settings.model, 0).to(device)) for device in ("cpu", "cuda")
    )
    batches = [batch for step in range(4) for batch in curriculum.step(step)]
    replayed = list(map(on_gpu, batches))
    for batch, results in zip(batches, replayed, strict=True):
        for ours, exact in zip(results, on_cpu(batch), strict=True):
            assert (ours.cpu() - exact).norm() <= 1e-2 * exact.norm() + 1e-4


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "gpt_neox"])
def test_a_run_with_dropout_learns_and_resumes_as_if_never_stopped(hands, architecture, tmp_path):
    settings, curriculum = start(hands, {"dropout": 0.3, "architecture": architecture}, asked=1)

    def losses(checkpoints=None):
        learner = new_learner(settings.model, 0).cuda()
        history = train(learner, curriculum, settings.training, 0, checkpoints)
        return history[["training_loss", "validation_loss"]].to_numpy()

    def stop_at_the_end(_model, step):
        if step == curriculum.steps:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        losses(Checkpoints(tmp_path, stop_at_the_end))
    whole = losses()
    assert (whole[1] < whole[0]).all()
    np.testing.assert_allclose(losses(Checkpoints(tmp_path)), whole, rtol=5e-4)
