"""Sequences as a tree, so that a model runs what they begin with in common only once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pokerbeliefs.core.arrays import Array, offsets_of, spans
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.model.sequences import ReadPoints


class PrefixTree(NamedTuple):
    """Nodes in depth-first order: a node follows the latest one at each lower position."""

    tokens: Array
    positions: Array
    rows: Array
    """The numbers of the rows that are read in this tree."""
    nodes: Array
    """Where each is read."""


def prefix_trees(points: ReadPoints, size: int) -> Iterator[PrefixTree]:
    """Trees of about `size` nodes, which hold every row once."""
    sequences, positions = points.sequences, np.asarray(points.positions)
    buffers = [None, pa.py_buffer(sequences.offsets), pa.py_buffer(sequences.tokens)]
    as_words = pa.Array.from_buffers(pa.large_binary(), len(sequences), buffers)
    order = pc.sort_indices(as_words).to_numpy().astype(np.int64)
    starts, lengths = sequences.offsets[order], sequences.lengths[order]
    shared = _shared_with_previous(sequences.tokens, starts, lengths)

    place_of_row = np.argsort(order)[points.sequence_of_row]
    rows = np.argsort(place_of_row, kind="stable")
    firsts = np.flatnonzero(np.diff(np.cumsum(lengths - shared) // size, prepend=-1))
    shared[firsts] = 0
    edges = np.append(firsts, len(order))
    row_edges = np.searchsorted(place_of_row[rows], edges)
    for tree in range(len(firsts)):
        own, read = slice(*edges[tree : tree + 2]), rows[slice(*row_edges[tree : tree + 2])]
        news = lengths[own] - shared[own]
        at = spans(shared[own], news)
        ends = offsets_of(news)[1:][place_of_row[read] - own.start]
        tokens = sequences.tokens[np.repeat(starts[own], news) + at].astype(np.int64)
        yield PrefixTree(tokens, at, read, _nodes_at(at, ends, positions[read].astype(np.int64)))


@kernel
def _shared_with_previous(tokens: Array, starts: Array, lengths: Array) -> Array:
    shared = np.zeros(len(starts), np.int64)
    for index in range(1, len(starts)):
        own, other, count = starts[index], starts[index - 1], 0
        most = min(lengths[index], lengths[index - 1])
        while count < most and tokens[own + count] == tokens[other + count]:
            count += 1
        shared[index] = count
    return shared


@kernel
def _nodes_at(positions: Array, ends: Array, wanted: Array) -> Array:
    """The last node before each of `ends`, which rise, that stands at the wanted position."""
    nodes, latest, node = np.empty_like(ends), np.empty_like(positions), 0
    for row, end in enumerate(ends):
        while node < end:
            latest[positions[node]] = node
            node += 1
        nodes[row] = latest[wanted[row]]
    return nodes
