"""Quicker kernels for reading a stock model on a CPU, with the same results but for rounding.

torch multiplies float32 matrices with MKL, which leaves half of a recent AMD core idle. oneDNN,
which torch also carries, does not.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from pokerbeliefs.model.attention import plain_attention

_LEAST_PRODUCTS = 10**7
"""oneDNN compiles a kernel for each shape, which smaller work does not repay."""
_WIDEST_NARROW_HEAD = 16


def quick_kernels(device: torch.device) -> AbstractContextManager[Any]:
    """Inside this, what needs no gradient takes the quicker kernels."""
    applies = device.type == "cpu" and not torch.is_autocast_enabled("cpu")
    return _QuickKernels() if applies and torch.backends.mkldnn.is_available() else nullcontext()


class _QuickKernels(TorchFunctionMode):
    def __torch_function__(
        self,
        function: Callable[..., Any],
        _types: Any,
        arguments: tuple[Any, ...] = (),
        options: dict[str, Any] | None = None,
    ) -> Any:
        options = options or {}
        quick, result = _QUICK.get(function), None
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


def _attention(query: Tensor, key: Tensor, value: Tensor, **options: Any) -> Tensor | None:
    is_causal = options.get("is_causal") and not options.get("dropout_p")
    width = query.shape[-1]
    if not (is_causal and query.shape == key.shape == value.shape and width <= _WIDEST_NARROW_HEAD):
        return None
    return plain_attention(query, key, value, None, options.get("scale") or width**-0.5)


_QUICK: dict[Callable[..., Any], Callable[..., Tensor | None]] = {
    nn.functional.linear: _linear,
    torch.addmm: _addmm,
    nn.functional.scaled_dot_product_attention: _attention,
}
