"""A dataset's folder, opened: one keyed table, and arrays in the same order."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, ValidationError

from pokerbeliefs.beliefs.summaries import read_summaries
from pokerbeliefs.benchmark.rows import in_splits
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.core.tables import TableFormat
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.poker.settings import AgentSettings, recorded_game
from pokerbeliefs.probes.probe_set import ROWS_FILE, open_layers
from pokerbeliefs.probes.rows import Rows, betting_rows
from pokerbeliefs.probes.settings import LabelSettings

FORMAT = TableFormat("dataset", 1)
KEY = ["hand", "step", "viewer"]
ABOUT_FILE, HANDS_FILE, OBSERVER_FILE = "dataset.json", "hands.parquet", "observer.parquet"


class About(BaseModel):
    format: str = str(FORMAT)
    game: dict[str, Any]
    hands: int
    labelling: LabelSettings
    """Its seed is also that of the hands and of their viewers."""
    context: int
    model: str | None
    """As the user named it."""
    weights_sha256: str | None
    version: str


@dataclass(frozen=True)
class Dataset:
    folder: Path
    about: About
    own_agents: AgentSettings | None = None
    """A policy in a Python file is run only if the user names it here."""

    @cached_property
    def table(self) -> pd.DataFrame:
        return FORMAT.read_frame(self.folder / ROWS_FILE)

    @property
    def posterior(self) -> Array:
        """(rows, 1326), mapped from disk."""
        return np.load(self.folder / "posterior.npy", mmap_mode="r")

    @property
    def activations(self) -> dict[str, dict[int, Array]]:
        """(rows, width) by `trained` or `untrained`, and by layer. Empty if it had no model."""
        return {
            name: dict(zip(self._layer_numbers(name), layers, strict=True))
            for name, layers in open_layers(self.folder).items()
            if name in ("trained", "untrained")
        }

    @cached_property
    def rows(self) -> Rows:
        """The table's rows as the library has them."""
        agents = recorded_game(self.about.game, self.own_agents).agents
        rows = dataset_rows(read_hands(self.folder / HANDS_FILE), self.about, agents)
        if not np.array_equal(keys_of(rows)[KEY], self.table[KEY]):
            raise InputError(f"the rows of {self.folder} no longer match its hands")
        return replace(rows, summaries=read_summaries(self.folder / OBSERVER_FILE))

    def _layer_numbers(self, name: str) -> list[int]:
        files = sorted((self.folder / name).glob("layer_*.npy"))
        return [int(file.stem.removeprefix("layer_")) for file in files]


def open_dataset(folder: Path | str, agents: AgentSettings | None = None) -> Dataset:
    """What `write_dataset` or `pokerbeliefs dataset` wrote."""
    try:
        about = About.model_validate_json((file := Path(folder, ABOUT_FILE)).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder} is not a dataset: it has no {ABOUT_FILE}") from None
    except ValidationError as error:
        raise InputError(f"{file} cannot be read as {FORMAT}: {error.errors()[0]['msg']}") from None
    require_format(file, about.format, str(FORMAT))
    return Dataset(Path(folder), about, agents)


def dataset_rows(hands: Hands, about: About, agents: AgentSettings) -> Rows:
    """Every fold, check, call, bet and raise, with each hand seen from one random seat."""
    rows = betting_rows(in_splits(hands), about.context, agents)
    return rows.from_random_seats(about.labelling.seed)


def keys_of(rows: Rows) -> pd.DataFrame:
    """Hands are numbered through all the splits, so that `KEY` alone tells rows apart."""
    return rows.keys().assign(hand=rows.decisions["hand"])[[*KEY, "split", "seat", "street"]]
