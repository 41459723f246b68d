"""The decorator that compiles a function with numba."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

from pokerbeliefs.core.files import cache_folder
from pokerbeliefs.core.fingerprint import code_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk.

    numba notices edits only to the function's own file, so the cache folder is named after
    everything that the file imports.
    """
    fingerprint = code_fingerprint(Path(inspect.getfile(function)))
    shared = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder() / "kernels" / fingerprint)
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_DIR = shared


def summing_kernel(function: Function) -> Function:
    """A kernel that may add floats in any order, which lets long sums use vector instructions."""
    return kernel(function, fastmath={"reassoc"})


def inlined_kernel(function: Function) -> Function:
    """A kernel that is always compiled into its caller, whose loop can then be vectorised."""
    return kernel(function, forceinline=True)
