"""Parquet files that say what they hold and in which version of its format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.formats import require_format

if TYPE_CHECKING:
    import pandas as pd

_KEY = b"pokerbeliefs.format"


@dataclass(frozen=True)
class TableFormat:
    """One kind of stored table. Reading refuses other kinds and later versions by name."""

    name: str
    version: int

    def __str__(self) -> str:
        return f"{self.name}/{self.version}"

    @contextmanager
    def writer(self, path: Path, schema: pa.Schema, **options: Any) -> Iterator[pq.ParquetWriter]:
        """Write in pieces. The file appears only once it is whole."""
        schema = schema.with_metadata({**(schema.metadata or {}), _KEY: str(self)})
        with (
            replacing(path) as draft,
            pq.ParquetWriter(draft, schema, write_page_checksum=True, **options) as writer,
        ):
            yield writer

    def write(self, table: "pa.Table | pd.DataFrame", path: Path) -> None:
        if not isinstance(table, pa.Table):
            table = pa.Table.from_pandas(table, preserve_index=False)
        with self.writer(path, table.schema) as writer:
            writer.write_table(table)

    @contextmanager
    def reader(self, path: Path) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                found = (file.schema_arrow.metadata or {}).get(_KEY, b"none").decode()
                require_format(path, found, *(f"{self.name}/{n + 1}" for n in range(self.version)))
                yield file
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"{path} cannot be read as {self.name}: {error}") from error

    def read(self, path: Path) -> pa.Table:
        with self.reader(path) as file:
            return file.read()

    def read_frame(self, path: Path) -> "pd.DataFrame":
        return self.read(path).to_pandas()


def to_column(values: Array) -> pa.Array:
    """Values (rows,) or (rows, width) as one column."""
    if values.ndim == 1:
        return pa.array(np.ascontiguousarray(values))
    return pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])


def from_column(column: pa.ChunkedArray) -> Array:
    if not pa.types.is_fixed_size_list(column.type):
        return column.to_numpy()
    return column.combine_chunks().flatten().to_numpy().reshape(-1, column.type.list_size)
