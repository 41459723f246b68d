"""Bit counting that compiles to a single processor instruction."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic


def _count_bits(_context: Any, _bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


count_bits: Callable[[int], int] = intrinsic(_count_bits)
"""`int.bit_count`, for kernels."""
