"""Writing a dataset that pandas and numpy alone can read."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import HOLDING_NAMES
from pokerbeliefs.beliefs.summaries import Summaries, summarise_at, write_summaries
from pokerbeliefs.benchmark.dataset import (
    ABOUT_FILE,
    FORMAT,
    HANDS_FILE,
    OBSERVER_FILE,
    About,
    Dataset,
    dataset_rows,
    keys_of,
    open_dataset,
)
from pokerbeliefs.benchmark.rows import fresh_hands, settings_and_context
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.devices import choose_devices
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.hands.storage import write_hands
from pokerbeliefs.hands.table_states import card_names
from pokerbeliefs.model.folders import find_model
from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.record import weights_sha256
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.stream import chosen_layers
from pokerbeliefs.model.stream_files import new_npy
from pokerbeliefs.model.vocabulary import ACTION_NAMES, TOKENS, to_text
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.probes.extraction import write_stream
from pokerbeliefs.probes.probe_set import ROWS_FILE
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.settings import LabelSettings
from pokerbeliefs.probes.targets import TARGETS

_CARD = Path(__file__).with_name("card.md")
_ROWS_AT_ONCE = 5000


def write_dataset(
    out: Path | str,
    hands: int,
    seed: int = 0,
    model: Path | str | None = None,
    layers: Iterable[int] | None = None,
    config: Path | str | None = None,
    force: bool = False,
) -> Dataset:
    """Simulate hands, and store each decision's text, labels, posterior and any activations."""
    _require_room(out := Path(out), force)
    if layers and model is None:
        raise InputError("layers can be chosen only with a model")
    folder = None if model is None else find_model(model)
    settings, context = settings_and_context(folder, config)
    if trained := folder and load_model(folder, choose_devices(settings.device, [])[0]):
        layers = chosen_layers(trained, layers)
    about = About(
        game=settings.game.model_dump(mode="json"),
        hands=hands,
        labelling=LabelSettings(seed=seed, rollouts=settings.probes.sets.rollouts),
        context=context,
        model=str(model) if model else None,
        weights_sha256=weights_sha256(folder) if folder else None,
        version=metadata.version("pokerbeliefs"),
    )
    rows = dataset_rows(fresh_hands(settings, hands, seed), about, settings.game.agents)
    with replacing(out) as draft:
        draft.mkdir()
        write_hands(rows.hands, draft / HANDS_FILE)
        rows = replace(rows, summaries=_write_posterior(rows, about.labelling, draft))
        _write_table(rows, about.labelling, draft)
        if trained:
            twin = untrained_twin(trained).to(trained.device)
            write_stream(rows.points(), trained, twin, draft, layers)
            np.save(draft / "tokens.npy", np.array(TOKENS))
        (draft / ABOUT_FILE).write_text(about.model_dump_json(indent=2) + "\n", encoding="utf-8")
        facts = dict(about) | {"rows": len(rows), "seed": seed, "model": about.model or "none"}
        facts |= {"players": settings.game.players, "policy": settings.game.agents.policy.source}
        card = _CARD.read_text(encoding="utf-8").format(**facts)
        (draft / "README.md").write_text(card, encoding="utf-8")
    return open_dataset(out, settings.game.agents)


def _require_room(out: Path, force: bool) -> None:
    """Even by force, only a folder that holds nothing but a dataset's own files is replaced."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / ABOUT_FILE).exists():
        raise InputError(f"{out} exists already, and is no dataset")
    if not force:
        raise InputError(f"{out} exists already. Add --force to replace it")
    arrays = (f"{name}.npy" for name in ("posterior", "holdings", "tokens", *TARGETS))
    own = {ABOUT_FILE, HANDS_FILE, OBSERVER_FILE, ROWS_FILE, "README.md", "trained", "untrained"}
    others = {file.name for file in out.iterdir()} - own - set(arrays)
    streams = {*out.glob("*trained/layer_[0-9][0-9].npy"), out / "trained" / "next_token.npy"}
    others |= {str(file.relative_to(out)) for file in set(out.glob("*trained/*")) - streams}
    if others:
        raise InputError(f"{out} also holds {min(others)}, which would be lost. Move that first")


def _write_posterior(rows: Rows, labelling: LabelSettings, folder: Path) -> Summaries:
    ranges = new_npy(folder / "posterior.npy", (len(rows), len(HOLDING_NAMES)))
    observer, parts = Observer(rows.hands, rows.population()), []
    numbers = np.arange(len(rows.hands))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = rows[(span := slice(start, start + _ROWS_AT_ONCE))]
        moments = part.decisions["hand"], part.steps, part.viewers, numbers
        summaries, ranges[span] = summarise_at(
            observer, *moments, labelling.rollouts, labelling.seed
        )
        parts.append(summaries)
    ranges.flush()
    np.save(folder / "holdings.npy", np.array(HOLDING_NAMES))
    write_summaries(whole := Summaries.concatenate(parts), folder / OBSERVER_FILE)
    return whole


def _write_table(rows: Rows, labelling: LabelSettings, folder: Path) -> None:
    """A label that is a vector gets an array of its own. NaN marks a row that has no label."""
    decisions, holes = rows.decisions, replay(rows.hands).outcomes["holes"]
    inputs = rows.inputs()
    table = keys_of(rows).assign(
        text=[to_text(each.tolist()) for each in np.split(inputs.tokens, inputs.offsets[1:-1])],
        viewer_cards=_card_names(holes[decisions["hand"], rows.viewers]),
        player_cards=_card_names(decisions["hole"]),
        board=_card_names(decisions["board"]),
        action_taken=np.array(ACTION_NAMES)[decisions["kind"]],
    )
    table[[f"ideal_{name}" for name in ACTION_NAMES[:BETTING_KINDS]]] = rows.observed.kinds
    for name, target in TARGETS.items():
        has_label = target.eligible(rows)
        labels = target.labels(rows[has_label], labelling)
        column = np.full((len(rows), *labels.shape[1:]), np.nan, np.float32)
        column[has_label] = labels
        if column.ndim > 1:
            np.save(folder / f"{name}.npy", column)
        else:
            table[name] = column if target.classes is None else pd.array(column, "Int8")
    FORMAT.write(table, folder / ROWS_FILE)


def _card_names(cards: Array) -> list[str]:
    return ["".join(card_names(row)) for row in cards]
