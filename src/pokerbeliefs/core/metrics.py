"""Tables of metrics: making, storing and selecting them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.tables import TableFormat

METRICS = TableFormat("metrics", 2)
"""Version 2 adds `step`, `percentile`, `dose` and `unit`, and may add `draws` and `sample`."""
DETAILS = TableFormat("details", 1)
"""What a figure needs besides metrics: predictions, coordinates, a training history."""


_SINCE_VERSION_2 = ["step", "percentile", "dose", "unit"]
_FOR_PAIRING = ["draws", "sample"]
_DTYPES = {str: "string", float: "float64"}
_TYPES = {
    name: _DTYPES.get(kind, "Int64")
    for name, kind in MetricRow.__annotations__.items()
    if name not in _FOR_PAIRING
}
_KEY = list(_TYPES)[: list(_TYPES).index("value")]


def keyed(rows: Iterable[MetricRow], **key: Unpack[MetricRow]) -> list[MetricRow]:
    """The rows, with these values where they have none of their own."""
    return [key | row for row in rows]


def metrics_table(
    rows: Iterable[MetricRow] | pd.DataFrame, **shared: Unpack[MetricRow]
) -> pd.DataFrame:
    """Rows under the full set of columns, with `shared` values in each. Keys must not repeat."""
    table = pd.DataFrame(rows).assign(**shared)
    if strangers := set(table) - set(MetricRow.__annotations__):
        raise ValueError(f"not columns of metrics: {sorted(strangers)}")
    table = table.reindex(columns=list(_TYPES)).astype(_TYPES)
    if (repeats := table.duplicated(_KEY)).any():
        raise ValueError(f"two rows of metrics share the key of\n{table[repeats].iloc[0]}")
    return table


def with_draws(rows: Iterable[MetricRow] | pd.DataFrame) -> pd.DataFrame:
    """`metrics_table`, and the draws of any rows that have kept theirs."""
    table = pd.DataFrame(rows)
    return metrics_table(table).join(table.filter(_FOR_PAIRING))


def write_metrics(rows: Iterable[MetricRow], path: Path | str, **key: Unpack[MetricRow]) -> None:
    METRICS.write(with_draws(keyed(rows, **key)), Path(path))


def read_metrics_csv(path: Path) -> pd.DataFrame:
    """Version 1 has a percentile only in its `variant`, and a checkpoint's step in its `model`."""
    try:
        table = pd.read_csv(path, dtype=_TYPES, keep_default_na=False, na_values=[""])
        if missing := [name for name in _TYPES if name not in (*table, *_SINCE_VERSION_2)]:
            raise ValueError(f"its first line lacks the columns {', '.join(missing)}")
        if "step" not in table:
            table["step"] = table["model"].str.extract(r"@(\d+)$")
            table["percentile"] = table["variant"].str.extract(r"^percentile_(\d+)$")
        return metrics_table(table.filter(_TYPES).dropna(how="all"))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} cannot be read as metrics: {error}") from None


def select(table: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """The rows that have these values."""
    for column, value in wanted.items():
        table = table[table[column].isin([value])]
    return table
