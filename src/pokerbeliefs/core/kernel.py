"""The decorator that compiles a function with numba."""

import inspect
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import IndexDataCacheFile

from pokerbeliefs.core.cache import cache_entry
from pokerbeliefs.core.fingerprint import code_fingerprint

_CHECKSUM_BYTES = 4

_fingerprint_once = cache(code_fingerprint)


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk.

    numba notices edits only to the function's own file, so the cache folder is named after
    everything that the file reaches.
    """
    fingerprint = _fingerprint_once(Path(inspect.getfile(function)))
    shared = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_entry(f"kernels/{fingerprint}"))
    try:
        compiled = numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_DIR = shared
    if not numba.config.DISABLE_JIT:
        compiled._cache._cache_file.__class__ = _CheckedCache
    return compiled


def summing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that may add floats in any order, which lets long sums use vector instructions."""
    return kernel(function, fastmath={"reassoc"})


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A summing kernel that also fuses products with sums, and is never given a NaN."""
    return kernel(function, fastmath={"reassoc", "contract", "nnan", "nsz"})


def inlined_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that is always compiled into its caller, whose loop can then be vectorised."""
    return kernel(function, forceinline=True)


class _CheckedCache(IndexDataCacheFile):  # type: ignore[misc]
    """numba's files with a checksum at the end, so that damaged code is compiled again, not run."""

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (buffer := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(buffer.getvalue() + _checksum(buffer.getvalue()))

    def _load_index(self) -> Any:
        _remove_if_damaged(Path(self._index_path))
        return super()._load_index()

    def _load_data(self, name: str) -> Any:
        _remove_if_damaged(Path(self._data_path(name)))
        return super()._load_data(name)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(_CHECKSUM_BYTES)


def _remove_if_damaged(path: Path) -> None:
    with suppress(FileNotFoundError):
        data = path.read_bytes()
        if data[-_CHECKSUM_BYTES:] != _checksum(data[:-_CHECKSUM_BYTES]):
            path.unlink()
