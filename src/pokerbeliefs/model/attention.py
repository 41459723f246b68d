"""Attention for a CPU, where torch's fused kernel is slow in bfloat16 and on narrow heads."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

TRAINING_ATTENTION = "pokerbeliefs_training"

_VECTOR_WIDTH = 16
"""A softmax in bfloat16 is several times slower on rows that are not a multiple of this."""


def plain_attention(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float, dropout: float = 0
) -> Tensor:
    """Of tensors (batch, heads, length, head width). It is causal, or else `mask` is added."""
    length = query.shape[2]
    padding = -length % _VECTOR_WIDTH if query.dtype == torch.bfloat16 else 0
    if padding:
        key, value = (nn.functional.pad(x, (0, 0, 0, padding)) for x in (key, value))
    keys, values = key.flatten(0, 1), value.flatten(0, 1)
    if mask is None:
        unseen = query.new_full((length, length + padding), -math.inf).triu(1)
    else:
        unseen = nn.functional.pad(mask.to(query.dtype), (0, padding), value=-math.inf)
        unseen = unseen.expand(-1, query.shape[1], -1, -1).flatten(0, 1)
    scores = torch.baddbmm(unseen, query.flatten(0, 1), keys.mT, alpha=scale)
    weights = nn.functional.dropout(scores.softmax(dim=-1), dropout)
    return (weights @ values).view(query.shape)


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    **options: Any,
) -> tuple[Tensor, None]:
    """From (batch, heads, length, head width) to (batch, length, heads, head width)."""
    if query.device.type != "cpu" or query.dtype != torch.bfloat16:
        return sdpa_attention_forward(module, query, key, value, mask, **options)
    attended = plain_attention(query, key, value, mask, options["scaling"], options["dropout"])
    return attended.transpose(1, 2), None


AttentionInterface.register(TRAINING_ATTENTION, _attend)
