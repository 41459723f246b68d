"""Token sequences of unequal length, and their Parquet form."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.tables import TableFormat

_FORMAT = TableFormat("tokens", 1)


@dataclass(frozen=True, eq=False)
class Sequences:
    """Index with a slice, a mask or indices to get a copy of some of them."""

    tokens: Array
    """(tokens,) uint8, one sequence after another."""
    offsets: Array
    """(sequences + 1,) where each starts."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, which: slice | Array) -> "Sequences":
        starts = self.offsets[:-1][which]
        return self.pieces(starts, self.offsets[1:][which] - starts)

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def pieces(self, starts: Array, lengths: Array) -> "Sequences":
        """Runs of the flat tokens, as new sequences."""
        offsets = offsets_of(lengths)
        return Sequences(_copy_runs(self.tokens, starts, offsets), offsets)

    def without_last(self) -> "Sequences":
        return self.pieces(self.offsets[:-1], self.lengths - 1)

    def padded(self) -> Array:
        """(sequences, longest) int64, with zeros after each sequence's end."""
        lengths = self.lengths
        rows = np.zeros((len(self), lengths.max(initial=0)), np.int64)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = self.tokens
        return rows

    def followed_by(self, tails: Array) -> "Sequences":
        """Each sequence with its row of `tails` (sequences, extra) appended."""
        extra = tails.shape[1]
        tokens = np.insert(self.tokens, np.repeat(self.offsets[1:], extra), tails.ravel())
        return Sequences(tokens, offsets_of(self.lengths + extra))

    def with_tokens(self, positions: Array, tokens: Array) -> "Sequences":
        """A copy with `tokens` at `positions`, both (sequences, changes)."""
        changed = self.tokens.copy()
        changed[self.offsets[:-1, None] + positions] = tokens
        return Sequences(changed, self.offsets)

    def to_arrow(self) -> pa.LargeListArray:
        return pa.LargeListArray.from_arrays(self.offsets, self.tokens)

    @staticmethod
    def from_arrow(column: pa.ChunkedArray) -> "Sequences":
        lists = column.combine_chunks()
        return Sequences(lists.flatten().to_numpy(), offsets_of(lists.value_lengths().to_numpy()))

    @staticmethod
    def concatenate(parts: "list[Sequences]") -> "Sequences":
        lengths = np.concatenate([part.lengths for part in parts])
        return Sequences(np.concatenate([part.tokens for part in parts]), offsets_of(lengths))


@kernel
def _copy_runs(tokens: Array, starts: Array, offsets: Array) -> Array:
    runs = np.empty(offsets[-1], tokens.dtype)
    for run, start in enumerate(starts):
        first, stop = offsets[run], offsets[run + 1]
        runs[first:stop] = tokens[start : start + stop - first]
    return runs


class ReadPoints(NamedTuple):
    """Where each of some rows is read. Rows may share a sequence, which then runs once."""

    sequences: Sequences
    sequence_of_row: Array
    positions: Array | None
    """(rows,) a token of the row's sequence; or None, for the mean of all tokens after `<BOS>`."""

    @staticmethod
    def at_ends(sequences: Sequences) -> "ReadPoints":
        return ReadPoints(sequences, np.arange(len(sequences)), sequences.lengths - 1)

    @staticmethod
    def pooled(sequences: Sequences) -> "ReadPoints":
        return ReadPoints(sequences, np.arange(len(sequences)), None)


Chunk = Callable[[], Sequences]
"""Sequences that are read only when called for."""


def write_sequences(chunks: Iterable[Sequences], path: Path) -> None:
    """Each chunk can later be read alone."""
    with _FORMAT.writer(path, pa.schema({"tokens": pa.large_list(pa.uint8())})) as writer:
        for chunk in filter(len, chunks):
            writer.write_table(pa.table({"tokens": chunk.to_arrow()}))


def stored_chunks(paths: Iterable[Path]) -> list[Chunk]:
    chunks: list[Chunk] = []
    for path in paths:
        with _FORMAT.reader(path) as file:
            chunks += [partial(_read_chunk, path, group) for group in range(file.num_row_groups)]
    return chunks


def _read_chunk(path: Path, group: int) -> Sequences:
    with _FORMAT.reader(path) as file:
        return Sequences.from_arrow(file.read_row_group(group)["tokens"])
