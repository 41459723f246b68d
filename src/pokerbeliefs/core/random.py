"""Random numbers for kernels: SplitMix64, which can start afresh at any hand or row.

Each item of work has a stream of its own, so results do not depend on how work is divided.
"""

import zlib

import numpy as np

from pokerbeliefs.core.arrays import Record
from pokerbeliefs.core.kernel import inlined_kernel, kernel

_STREAM = np.dtype([("key", "u8"), ("state", "u8")])
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)


def seed_sequence(seed: int, purpose: str) -> np.random.SeedSequence:
    """Entropy that is independent for each pair of seed and purpose."""
    return np.random.SeedSequence(seed, spawn_key=[zlib.crc32(purpose.encode())])


def new_stream(seed: int, purpose: str) -> Record:
    """A generator to hand to a kernel, which calls `start_item` before it draws."""
    stream = np.zeros(1, _STREAM)[0]
    stream["key"] = seed_sequence(seed, purpose).generate_state(1, np.uint64)[0]
    return stream


@inlined_kernel
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def start_item(stream: Record, item: int) -> None:
    """Move to the numbers that belong to one item of work."""
    stream.state = _mix(stream.key + np.uint64(item) * _GOLDEN_STEP)


@inlined_kernel
def random_bits(stream: Record) -> np.uint64:
    stream.state += _GOLDEN_STEP
    return _mix(stream.state)


@kernel
def uniform(stream: Record) -> float:
    """A draw from [0, 1)."""
    return float(np.int64(random_bits(stream) >> np.uint64(11))) * 2.0**-53


@kernel
def below(stream: Record, limit: int) -> int:
    """A whole number from [0, limit)."""
    return int(uniform(stream) * limit)
