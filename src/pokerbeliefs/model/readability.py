"""Trying a model from elsewhere on a few tokens, before any number rests on it."""

import torch
from transformers import PreTrainedModel

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.anatomy import blocks, final_norm, logits_of
from pokerbeliefs.model.branches import branched

_TOLERANCE = 1e-3
"""Of the logits' spread."""


@torch.inference_mode()
def require_readable(model: PreTrainedModel) -> None:
    """It must be causal, and give its own logits when run as we run it: in branches, by parts."""
    ids = torch.tensor([[5, 6, 7, 8, 9], [5, 6, 7, 11, 12]])
    own = model(ids, attention_mask=torch.ones_like(ids)).logits
    if not torch.allclose(own[0, :3], own[1, :3], atol=1e-5 * float(own.std())):
        raise InputError("it is not causal: a later token changes an earlier prediction")

    tokens, options = branched(ids[:1], ids[1:, 3:4], torch.tensor([[3]]))
    outputs = []
    try:
        with blocks(model)[-1].register_forward_hook(lambda *given: outputs.append(given[-1])):
            model.base_model(inputs_embeds=model.get_input_embeddings()(tokens), **options)
        last = outputs[0] if isinstance(outputs[0], torch.Tensor) else outputs[0][0]
        ours = logits_of(model, final_norm(model)(last))[0, -1]
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"its architecture cannot be read layer by layer ({error})") from None
    if not torch.allclose(ours, own[1, 3], atol=_TOLERANCE * float(own.std())):
        raise InputError(
            "its architecture gives other logits when it is read layer by layer, with an attention"
            " mask and positions"
        )
