"""The tools that docs/extending.md names, run for real."""

import pytest
import torch
from transformers import AutoTokenizer

from pokerbeliefs.core.project import REFERENCE_MODEL

pytestmark = pytest.mark.slow

FOLDER = str(REFERENCE_MODEL)
HAND = "<BOS> p1 ???? p2 AsKd p2 cbr 75% p1 cc db 2c7h9c p1"


@pytest.fixture
def logits(reference):
    return reference(**AutoTokenizer.from_pretrained(FOLDER)(HAND, return_tensors="pt")).logits


def test_transformer_lens(logits):
    from transformer_lens.model_bridge import TransformerBridge

    bridge = TransformerBridge.boot_transformers(FOLDER, device="cpu")
    torch.testing.assert_close(bridge(HAND, prepend_bos=False), logits, atol=1e-4, rtol=0)


def test_nnsight(logits):
    from nnsight import TransformersModel

    traced = TransformersModel(FOLDER, task="text-generation", dispatch=True)
    with traced.trace(HAND):
        theirs = traced.lm_head.output.save()
    torch.testing.assert_close(theirs.cpu(), logits, atol=1e-4, rtol=0)
