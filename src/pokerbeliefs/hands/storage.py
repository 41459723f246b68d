"""Hands as Parquet: one row a hand, with a list for its seats' values and one for its events."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from pokerbeliefs.core.arrays import Array, offsets_of
from pokerbeliefs.core.tables import TableFormat
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.poker.events import EVENT, EVENT_CARDS, MAX_SEATS, SETUP

_FORMAT = TableFormat("hands", 1)
_CHUNK = 20_000
_CARDS = pa.binary(EVENT_CARDS)
_EVENT = pa.struct(
    [
        pa.field(name, kind, nullable=False)
        for name, kind in [
            ("kind", pa.int8()),
            ("seat", pa.int8()),
            ("amount", pa.int64()),
            ("cards", _CARDS),
        ]
    ]
)
_SEAT_SETUP = ("antes", "blinds", "stacks")


def _list_of(kind: pa.DataType) -> pa.DataType:
    return pa.list_(pa.field("element", kind, nullable=False))


_SCHEMA = pa.schema(
    [
        ("decimals", pa.int8()),
        ("trims_antes", pa.bool_()),
        ("min_bet", pa.int64()),
        *((name, _list_of(pa.int64())) for name in _SEAT_SETUP),
        ("finishing_stacks", _list_of(pa.float64())),
        ("styles", _list_of(pa.int16())),
        ("events", _list_of(_EVENT)),
        ("source", pa.string()),
        ("extras", pa.string()),
    ]
)


def write_hands(chunks: Hands | Iterable[Hands], path: Path) -> None:
    """Write hands, or chunks of them as they come."""
    with _FORMAT.writer(path, _SCHEMA, write_statistics=False) as writer:
        for hands in [chunks] if isinstance(chunks, Hands) else chunks:
            writer.write_batch(_to_arrow(hands))


def read_hands(*paths: Path, most: int | None = None) -> Hands:
    """The hands of one file after another: all, or the first `most`."""
    return Hands.concatenate(list(read_in_chunks(*paths, most=most)))


def read_in_chunks(*paths: Path, most: int | None = None) -> Iterator[Hands]:
    """The same hands as `read_hands`, in a fixed amount of memory. There is always a chunk."""
    left = wanted = sys.maxsize if most is None else most
    for path in paths:
        with _FORMAT.reader(path) as file:
            for batch in file.iter_batches(_CHUNK):
                yield _from_arrow(pa.table(batch.slice(0, min(left, len(batch)))))
                if (left := left - len(batch)) <= 0:
                    return
    if left == wanted:
        yield _from_arrow(_SCHEMA.empty_table())


def _to_arrow(hands: Hands) -> pa.RecordBatch:
    seated = np.arange(MAX_SEATS) < hands.players[:, None]
    seat_offsets = offsets_of(hands.players)

    def by_seat(values: Array) -> pa.Array:
        return pa.ListArray.from_arrays(seat_offsets, values[seated])

    events = hands.events
    card_bytes = pa.py_buffer(events["cards"].view(f"V{EVENT_CARDS}").copy())
    cards = pa.Array.from_buffers(_CARDS, len(events), [None, card_bytes])
    parts = [pa.array(events[name].copy()) for name in ("kind", "seat", "amount")]
    return pa.record_batch(
        [
            hands.decimals,
            hands.setups["trims_antes"].copy(),
            hands.setups["min_bet"].copy(),
            *(by_seat(hands.setups[name]) for name in _SEAT_SETUP),
            by_seat(hands.finishing_stacks),
            by_seat(hands.styles),
            pa.ListArray.from_arrays(
                hands.offsets, pa.StructArray.from_arrays([*parts, cards], fields=list(_EVENT))
            ),
            hands.sources,
            hands.extras,
        ],
        schema=_SCHEMA,
    )


def _from_arrow(table: pa.Table) -> Hands:
    columns = {name: table[name].combine_chunks() for name in table.column_names}
    setups = np.zeros(len(table), SETUP)
    setups["players"] = columns["stacks"].value_lengths()
    seated = np.arange(MAX_SEATS) < setups["players"][:, None]

    def by_seat(name: str, empty: float) -> Array:
        values = columns[name].flatten().to_numpy()
        padded = np.full(seated.shape, empty, values.dtype)
        padded[seated] = values
        return padded

    for name in ("trims_antes", "min_bet"):
        setups[name] = np.asarray(columns[name])
    for name in _SEAT_SETUP:
        setups[name] = by_seat(name, 0)

    stored = columns["events"].flatten()
    events = np.zeros(len(stored), EVENT)
    for name in ("kind", "seat", "amount"):
        events[name] = stored.field(name)
    card_bytes = pa.concat_arrays([stored.field("cards")]).buffers()[1]
    events["cards"] = np.frombuffer(card_bytes, np.uint8, events["cards"].size).reshape(
        -1, EVENT_CARDS
    )
    return Hands(
        events,
        offsets_of(columns["events"].value_lengths().to_numpy()),
        setups,
        columns["decimals"].to_numpy(),
        by_seat("finishing_stacks", np.nan),
        by_seat("styles", NO_STYLE),
        np.asarray(columns["source"]),
        np.asarray(columns["extras"]),
    )
