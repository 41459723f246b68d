"""The rows of one probe experiment, and the folder that holds their activations."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.tables import TableFormat, from_column, to_column
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import ACTION_NAMES, FIRST_ACTION

ROWS_FILE = "rows.parquet"

_FORMAT = TableFormat("probe-rows", 2)
"""Version 2 has `step`, `viewer` and `prior`, where version 1 had `event`."""
_ABOUT = b"pokerbeliefs.about"
_ARRAYS = ("label", "tokens", "public", "prior")
_ABOUT_FIELDS = ("classes", "pooled", "percentiles")


@dataclass(frozen=True, eq=False)
class ProbeSet:
    rows: pd.DataFrame
    """`Rows.keys`; and in a balanced set, `percentile`."""
    labels: Array
    """(rows,) indices into `classes`; or (rows,) or (rows, outputs) numbers."""
    inputs: Sequences
    """What the model reads for each row."""
    public: Array
    """(rows, columns) what all players could see."""
    classes: tuple[str, ...] | None = None
    pooled: bool = False
    percentiles: tuple[int, ...] = ()
    """Those at which the set is balanced. A row belongs to its own and to all higher ones."""
    prior: Array | None = None
    """For a target of the posterior: the labels of an observer that never updates."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def class_count(self) -> int | None:
        return None if self.classes is None else len(self.classes)

    @staticmethod
    def concatenate(parts: "list[ProbeSet]") -> "ProbeSet":
        return replace(
            parts[0],
            rows=pd.concat([part.rows for part in parts], ignore_index=True),
            labels=np.concatenate([part.labels for part in parts]),
            inputs=Sequences.concatenate([part.inputs for part in parts]),
            public=np.concatenate([part.public for part in parts]),
            prior=None if parts[0].prior is None else np.concatenate([p.prior for p in parts]),
        )


@dataclass(frozen=True, eq=False)
class Extracted:
    """A probe set with what the models made of it."""

    probe_set: ProbeSet
    layers: dict[str, list[Array]]
    """(rows, width) for each layer: of `trained`, `untrained`, and any features that you add."""
    next_token: Array
    """(rows, vocabulary) the trained model's log probabilities."""

    @property
    def action_log_probabilities(self) -> Array:
        return self.next_token[:, FIRST_ACTION : FIRST_ACTION + len(ACTION_NAMES)]


class StoredStream(NamedTuple):
    """The last two fields of `Extracted`, mapped from disk and not yet read in."""

    layers: dict[str, list[Array]]
    next_token: Array

    def at(self, rows: Array) -> "StoredStream":
        layers = {
            name: [
                layer[rows].astype(np.promote_types(layer.dtype, np.float32), copy=False)
                for layer in stack
            ]
            for name, stack in self.layers.items()
        }
        return StoredStream(layers, self.next_token[rows])


def write_probe_set(probe_set: ProbeSet, path: Path) -> None:
    about = json.dumps({name: getattr(probe_set, name) for name in _ABOUT_FIELDS})
    table = (
        pa.Table.from_pandas(probe_set.rows, preserve_index=False)
        .append_column("label", to_column(probe_set.labels))
        .append_column("tokens", probe_set.inputs.to_arrow())
        .append_column("public", to_column(probe_set.public))
    )
    if probe_set.prior is not None:
        table = table.append_column("prior", to_column(probe_set.prior))
    _FORMAT.write(table.replace_schema_metadata({_ABOUT: about}), path)


def read_probe_set(path: Path) -> ProbeSet:
    table = _FORMAT.read(path)
    about = json.loads(table.schema.metadata[_ABOUT])
    return ProbeSet(
        rows=table.select([name for name in table.column_names if name not in _ARRAYS]).to_pandas(),
        labels=from_column(table["label"]),
        inputs=Sequences.from_arrow(table["tokens"]),
        public=from_column(table["public"]),
        classes=about["classes"] and tuple(about["classes"]),
        pooled=about["pooled"],
        percentiles=tuple(about["percentiles"]),
        prior=from_column(table["prior"]) if "prior" in table.column_names else None,
    )


def write_layers(layers: dict[str, list[Array]], folder: Path) -> None:
    for name, stack in layers.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, layer in enumerate(stack):
            np.save(folder / name / f"layer_{number:02d}.npy", layer)


def open_layers(folder: Path) -> dict[str, list[Array]]:
    """By the name of each model that has a folder of them."""
    layers: dict[str, list[Array]] = {}
    for file in sorted(folder.glob("*/layer_*.npy")):
        layers.setdefault(file.parent.name, []).append(np.load(file, mmap_mode="r"))
    return layers


def open_stream(folder: Path) -> StoredStream:
    return StoredStream(
        open_layers(folder), np.load(folder / "trained" / "next_token.npy", mmap_mode="r")
    )


def open_extracted(folder: Path) -> Extracted:
    return Extracted(read_probe_set(folder / ROWS_FILE), *open_stream(folder))
