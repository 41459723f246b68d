"""Quicker kernels for reading a stock model on a CPU, with the same results but for rounding.

torch multiplies float32 matrices with MKL, which leaves half of a recent AMD core idle. oneDNN,
which torch also carries, does not.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.tree_attention import tree_attention

_LEAST_PRODUCTS = 10**7
"""oneDNN compiles a kernel for each shape, which smaller work does not repay."""
_LEAST_TOKENS = 1024
_WIDEST_NARROW_HEAD = 32
"""torch's own attention is slow only on narrow heads."""


def has_quick_kernels(device: torch.device) -> bool:
    is_float32 = not torch.is_autocast_enabled("cpu")
    return device.type == "cpu" and is_float32 and torch.backends.mkldnn.is_available()


def quick_kernels(device: torch.device, tree: Array | None = None) -> AbstractContextManager[Any]:
    """Inside this, what needs no gradient takes the quicker kernels.

    With the positions of a `PrefixTree`, attention follows that tree, and ignores any mask.
    """
    return _QuickKernels(tree) if has_quick_kernels(device) else nullcontext()


class _QuickKernels(TorchFunctionMode):
    def __init__(self, tree: Array | None) -> None:
        super().__init__()
        self._quick: dict[Callable[..., Any], Callable[..., Tensor | None]] = {
            nn.functional.linear: _linear,
            torch.addmm: _addmm,
            nn.functional.scaled_dot_product_attention: partial(_attention, tree),
        }

    def __torch_function__(
        self,
        function: Callable[..., Any],
        _types: Any,
        arguments: tuple[Any, ...] = (),
        options: dict[str, Any] | None = None,
    ) -> Any:
        options = options or {}
        quick, result = self._quick.get(function), None
        if quick and all(map(_is_plain, [*arguments, *options.values()])):
            result = quick(*arguments, **options)
        return function(*arguments, **options) if result is None else result


def _is_plain(argument: Any) -> bool:
    if not isinstance(argument, Tensor):
        return True
    needs_gradient = argument.requires_grad and torch.is_grad_enabled()
    return argument.dtype == torch.float32 and not needs_gradient


def _linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor | None:
    if input.numel() * len(weight) < _LEAST_PRODUCTS:
        return None
    return torch.ops.mkldnn._linear_pointwise(input, weight, bias, "none", [], "")


def _addmm(bias: Tensor, inputs: Tensor, weight: Tensor, **factors: Any) -> Tensor | None:
    return None if factors or bias.shape != weight.shape[1:] else _linear(inputs, weight.T, bias)


def _attention(
    tree: Array | None, query: Tensor, key: Tensor, value: Tensor, **options: Any
) -> Tensor | None:
    """Of tensors (batch, heads, length, head width). A mask must hide all later tokens."""
    batch, heads, length, width = query.shape
    mask, bias = options.get("attn_mask"), torch.zeros(0, 0)
    if (positions := tree) is None:
        is_usual = query.shape == key.shape == value.shape and not options.get("dropout_p")
        has_own_mask = mask is not None and mask.shape == (batch, 1, length, length)
        is_causal = options.get("is_causal") or has_own_mask
        is_worth_it = width <= _WIDEST_NARROW_HEAD and batch * length >= _LEAST_TOKENS
        if not (is_usual and is_causal and is_worth_it):
            return None
        positions = np.tile(np.arange(length), batch)
        bias = bias if mask is None else mask.reshape(-1, length)
    by_token = (part.transpose(1, 2).reshape(-1, heads, width) for part in (query, key, value))
    queries, keys, values, added = (part.contiguous().numpy() for part in (*by_token, bias))
    scale = np.float32(options.get("scale") or width**-0.5)
    attended = tree_attention(queries, keys, values, positions, added, scale, (0,) * width)
    return torch.from_numpy(attended).view(batch, length, heads, width).transpose(1, 2)
