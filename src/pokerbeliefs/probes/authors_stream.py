"""The stream as the paper's code reads it, and a random model as wide as the paper's."""

import numpy as np
import torch
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.cpu_kernels import quick_kernels
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.stream import batches_by_length
from pokerbeliefs.model.vocabulary import BOS, EOS, PAD, TOKENS


def untrained_wide(layers: int, context: int, seed: int) -> GPT2LMHeadModel:
    """The first layers of GPT-2 base, at random."""
    torch.manual_seed(seed)
    config = GPT2Config(
        vocab_size=len(TOKENS),
        n_positions=context,
        bos_token_id=BOS,
        eos_token_id=EOS,
        activation_function="gelu_pytorch_tanh",  # GPT-2's own function, in one kernel.
    )
    depth, config.n_layer = config.n_layer, layers
    gpt2 = GPT2LMHeadModel(config).eval().requires_grad_(False)
    for block in gpt2.transformer.h:  # GPT-2 starts these smaller, the deeper it is.
        for projection in (block.attn.c_proj, block.mlp.c_proj):
            projection.weight *= (layers / depth) ** 0.5
    if layers < depth:
        gpt2.transformer.ln_f = torch.nn.Identity()
    return gpt2


@torch.inference_mode()
def mean_hidden_states(model: PreTrainedModel, inputs: Sequences) -> list[Array]:
    """(rows, width) for each of transformers' `hidden_states`: the mean over an input's tokens.

    No token attends to `<PAD>`, but one that is part of an input counts in the mean.
    """
    keys = np.column_stack([inputs.lengths, inputs.padded()])
    distinct, of_row = np.unique(keys, axis=0, return_inverse=True)
    lengths = distinct[:, 0]
    means = np.empty(
        (model.config.num_hidden_layers + 1, len(distinct), model.config.hidden_size), np.float32
    )
    for batch in batches_by_length(model, lengths):
        longest = lengths[batch].max()
        tokens = torch.as_tensor(distinct[batch, 1 : 1 + longest], device=model.device)
        shares = (np.arange(longest) < lengths[batch, None]) / lengths[batch, None]
        with quick_kernels(model.device):
            states = model.base_model(
                tokens, attention_mask=tokens != PAD, output_hidden_states=True, use_cache=False
            ).hidden_states
        for layer, stream in enumerate(states):
            means[layer, batch] = np.einsum("bt,btw->bw", shares.astype("f4"), stream.cpu().numpy())
    return list(means[:, of_row])
