"""The one shape of every reported number."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict, Unpack

import pandas as pd

from pokerbeliefs.core.tables import TableFormat

METRICS = TableFormat("metrics", 2)
"""Version 2 adds `step`, `percentile`, `dose` and `unit`."""
DETAILS = TableFormat("details", 1)
"""What a figure needs besides metrics: predictions, coordinates, a training history."""


class MetricRow(TypedDict, total=False):
    """The columns of metrics.csv, in order. Those before `value` are its key."""

    analysis: str
    dataset: str
    model: str
    seed: int
    site: str
    target: str
    variant: str
    features: str
    probe: str
    layer: int | None
    metric: str
    step: int | None
    percentile: int | None
    dose: float
    unit: int | None
    value: float
    low: float
    high: float
    n: int


_DTYPES = {str: "string", float: "float64"}
_TYPES = {name: _DTYPES.get(kind, "Int64") for name, kind in MetricRow.__annotations__.items()}
_KEY = list(_TYPES)[: list(_TYPES).index("value")]


def keyed(rows: Iterable[MetricRow], **key: Unpack[MetricRow]) -> list[MetricRow]:
    """The rows, with these values where they have none of their own."""
    return [key | row for row in rows]


def metrics_table(
    rows: Iterable[MetricRow] | pd.DataFrame, **shared: Unpack[MetricRow]
) -> pd.DataFrame:
    """Rows under the full set of columns, with `shared` values in each. Keys must not repeat."""
    table = pd.DataFrame(rows).assign(**shared)
    if strangers := set(table) - set(_TYPES):
        raise ValueError(f"not columns of metrics: {sorted(strangers)}")
    table = table.reindex(columns=list(_TYPES)).astype(_TYPES)
    if (repeats := table.duplicated(_KEY)).any():
        raise ValueError(f"two rows of metrics share the key of\n{table[repeats].iloc[0]}")
    return table


def write_metrics(rows: Iterable[MetricRow], path: Path | str, **key: Unpack[MetricRow]) -> None:
    METRICS.write(metrics_table(keyed(rows, **key)), Path(path))


def select(table: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """The rows that have these values."""
    for column, value in wanted.items():
        table = table[table[column].isin([value])]
    return table
