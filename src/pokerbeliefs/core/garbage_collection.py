"""Less time in the garbage collector, for programs that import torch and transformers."""

import atexit
import gc


def collect_rarely() -> None:
    """Those imports make a million lasting objects, which each full collection walks again."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
