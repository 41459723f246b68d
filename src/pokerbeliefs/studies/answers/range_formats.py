"""Ranges as a table of every number, or as charts for a terminal."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pokerbeliefs.beliefs.ranges import GRID_SIDE, HOLDING_NAMES, possible_holdings, range_grid
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.tables import TableFormat
from pokerbeliefs.model.vocabulary import FIRST_ACTION, FIRST_SEAT, TOKENS, to_text
from pokerbeliefs.poker.cards import RANKS
from pokerbeliefs.poker.events import FOLD
from pokerbeliefs.studies.answers.hand_ranges import NOT_KNOWN, Ranges
from pokerbeliefs.studies.answers.moments import Moments

_FORMAT = TableFormat("ranges", 1)
_SCHEMA = pa.schema(
    {
        "hand": pa.int64(),
        "step": pa.int64(),
        "player": pa.string(),
        "holding": pa.string(),
        "observer": pa.float32(),
        "model": pa.float32(),
        "held": pa.bool_(),
    }
)
_HOLDINGS_SHOWN = 8


def write_ranges(chunks: Iterable[Ranges], path: Path) -> None:
    """As Parquet or CSV, by the path's ending."""
    if path.suffix == ".parquet":
        repeating = ["hand", "step", "player", "holding"]
        with _FORMAT.writer(path, _SCHEMA, use_dictionary=repeating) as writer:
            for ranges in chunks:
                writer.write_table(_as_table(ranges))
    else:
        with replacing(path) as draft, csv.CSVWriter(draft, _SCHEMA) as writer:
            for ranges in chunks:
                writer.write_table(_as_table(ranges))


def _as_table(ranges: Ranges) -> pa.Table:
    row, holding = np.indices(ranges.model.shape).reshape(2, -1)
    columns = [
        ranges.numbers[row],
        ranges.rows.steps[row] + 1,
        pa.array(TOKENS[FIRST_SEAT:FIRST_ACTION]).take(ranges.rows.decisions["seat"][row]),
        pa.array(HOLDING_NAMES).take(holding),
        ranges.observer.ravel(),
        ranges.model.ravel(),
        ranges.held[row] == holding,
    ]
    return pa.table(columns, schema=_SCHEMA)


def chart_ranges(ranges: Ranges) -> Iterator[str]:
    """Lines for one hand: each opponent who has not folded, after that player's last action.

    If all have folded, it is the last of them to have stayed in.
    """
    rows, history = ranges.rows, ranges.rows.history
    last_rows = {seat: row for row, seat in enumerate(rows.decisions["seat"].tolist())}
    folded = history["seat"][history["kind"] == FOLD]
    shown = [row for seat, row in sorted(last_rows.items()) if seat not in folded]
    for row in shown or [len(rows) - 1]:
        yield from _chart(ranges, row)


def _chart(ranges: Ranges, row: int) -> Iterator[str]:
    moment, model = Moments(ranges.rows[row : row + 1], after_action=True), ranges.model[row]
    player, viewer = ranges.rows.decisions["seat"][row] + 1, ranges.rows.viewers[row] + 1
    yield f"What p{player} holds after step {ranges.rows.steps[row] + 1}, as p{viewer} sees it"
    yield to_text(moment.prefixes.tokens)
    yield ""
    yield "The model's chance of each starting hand, in %. Suited hands are above the diagonal."
    yield " " + "".join(f"{rank:>5}" for rank in RANKS[::-1])
    for rank, cells in zip(RANKS[::-1], range_grid(model).reshape(GRID_SIDE, -1), strict=True):
        yield rank + "".join(f"{100 * cell:5.1f}" for cell in cells)
    yield ""
    yield f"{'Likeliest':<10}{'model':>8}{'observer':>10}"
    likeliest, held = np.argsort(-model)[:_HOLDINGS_SHOWN].tolist(), int(ranges.held[row])
    for holding in dict.fromkeys([*likeliest, *[held] * (held != NOT_KNOWN)]):
        chances = f"{model[holding]:8.2%}{ranges.observer[row, holding]:10.2%}"
        yield f"{HOLDING_NAMES[holding]:<10}{chances}{'  held' * (holding == held)}"
    wasted = 1 - model @ possible_holdings(moment.seen)[0]
    yield f"The model gives {wasted:.1%} to impossible cards."
    yield ""
