"""Timing, checking and printing."""

import time
from typing import Any, NamedTuple

HEADER = "| Work | Ours | Peer | Theirs | Ratio |\n|---|---|---|---|---|"


class Timed(NamedTuple):
    seconds: float
    answer: Any


def timed(work, repeats=3):
    """The best of a few runs, so that compiling and cold caches do not count."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        best = min(best, time.perf_counter() - start)
    return Timed(best, answer)


def require(agreed, what):
    if not agreed:
        raise SystemExit(f"The answers disagree: {what}")


def line(*cells):
    return "| " + " | ".join([*cells, *[""] * (5 - len(cells))]) + " |"


def rates(work, ours, peer=None, theirs=None):
    """A line for speeds, in items a second."""
    if peer is None:
        return line(work, _rate(ours))
    return line(work, _rate(ours), peer, _rate(theirs), f"{ours / theirs:,.1f}x")


def times(work, ours, peer, theirs):
    return line(work, f"{ours:.3g} s", peer, f"{theirs:.3g} s", f"{theirs / ours:,.1f}x")


def _rate(rate):
    return f"{rate / 1e6:.3g}M/s" if rate >= 1e6 else f"{float(f'{rate:.3g}'):,.0f}/s"
