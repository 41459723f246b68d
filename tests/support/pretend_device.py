"""A pretend GPU. Its data lie on the CPU, but it keeps CUDA's rules about mixing devices.

Importing this registers a torch backend for good, so do that only in a process of its own.
"""

from contextlib import contextmanager

import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("pretend")
torch.pretend.get_amp_supported_dtype = lambda: [torch.bfloat16]

DEVICE = torch.device("pretend:0")
aten = torch.ops.aten
INDEXING = {
    aten.index.Tensor,
    aten.index_put_.default,
    aten.index_put.default,
    aten._index_put_impl_.default,
}


class OnDevice(torch.Tensor):
    """Says that it is on the device, and keeps its values in a CPU tensor."""

    __torch_function__ = torch._C._disabled_torch_function_impl
    made = 0

    def __new__(cls, values):
        layout = values.shape, values.stride(), values.storage_offset()
        with torch.inference_mode(False):
            tensor = cls._make_wrapper_subclass(cls, *layout, dtype=values.dtype, device=DEVICE)
        tensor.on_cpu = values
        OnDevice.made += 1
        return tensor

    def __repr__(self):
        return f"OnDevice({self.on_cpu})"

    @classmethod
    def __torch_dispatch__(cls, operation, _types, args=(), kwargs=None):
        return compute(operation, args, kwargs or {})


def compute(operation, args, kwargs):
    if operation is aten.to.device:
        operation, kwargs = aten._to_copy.default, {"device": args[1], "dtype": args[2]}
        args = args[:1]
    tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
    wrappers = {id(each.on_cpu): each for each in tensors if isinstance(each, OnDevice)}
    destination = getattr(kwargs.get("device"), "type", None)
    if not wrappers and destination in (None, "cpu"):
        return operation(*args, **kwargs)
    if wrappers and operation is not aten.copy_.default:
        refuse_mixing(operation, args, tensors)

    args, kwargs = tree_map_only(OnDevice, lambda tensor: tensor.on_cpu, (args, kwargs))
    result = operation(*args, **kwargs | ({"device": torch.device("cpu")} if destination else {}))
    if destination == "cpu" or (operation is aten.copy_.default and id(result) not in wrappers):
        return result
    # An operation in place must give back the tensor that it was given.
    return tree_map_only(
        torch.Tensor,
        lambda out: wrappers[id(out)] if id(out) in wrappers else OnDevice(out),
        result,
    )


def refuse_mixing(operation, args, tensors):
    """As with CUDA, single numbers and the indices into a device's tensor may be on the CPU."""
    if operation in INDEXING:
        tensors = [each for each in (args[0], *args[2:3]) if isinstance(each, torch.Tensor)]
    if any(tensor.ndim and not isinstance(tensor, OnDevice) for tensor in tensors):
        raise RuntimeError(f"{operation}: expected all tensors to be on the same device")


class Operations(TorchDispatchMode):
    def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
        return compute(operation, args, kwargs or {})


class PythonValues(TorchFunctionMode):
    """torch would copy lists, arrays and numbers to the device below where we could see it."""

    def __torch_function__(self, function, _types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        if function in (torch.as_tensor, torch.tensor) and kwargs.get("device") is not None:
            device = kwargs.pop("device")
            return function(*args, **kwargs).to(device)
        if function in (torch.Tensor.__getitem__, torch.Tensor.__setitem__):
            tensor, index, *value = args
            if isinstance(tensor, OnDevice) and value and isinstance(value[0], int | float):
                value = [OnDevice(torch.tensor(value[0], dtype=tensor.dtype))]
            args = tensor, tree_map_only(np.ndarray, torch.tensor, index), *value
        return function(*args, **kwargs)


@contextmanager
def pretending():
    with PythonValues(), Operations(), torch.autograd.set_multithreading_enabled(False):
        yield
