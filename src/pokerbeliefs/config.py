"""The whole config: every package's settings, composed and checked against one another."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.nested import differences, merged, updated
from pokerbeliefs.core.overlays import read_overlay
from pokerbeliefs.core.project import DEFAULTS, STUDIES, expanded
from pokerbeliefs.core.settings import Count, Name, Section, Seed, Share, UserPath
from pokerbeliefs.hands.settings import HandSettings
from pokerbeliefs.model.folders import find_model, read_shape
from pokerbeliefs.model.record import ModelRecord, read_record
from pokerbeliefs.model.settings import (
    Device,
    ExampleSettings,
    ModelSettings,
    Recipe,
    TrainerSettings,
)
from pokerbeliefs.poker.settings import GameSettings, recorded_game
from pokerbeliefs.probes.settings import CaseSettings, ProbeSettings, split_target
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.settings import FigureSettings

SIMULATED = "simulated"
EXPORTED = "exported"
"""The `dataset` of scores on the rows that `own_features.dataset` names."""

_SWEPT_SECTIONS = {"model", "examples", "training"}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


Paths = Annotated[list[UserPath], Field(min_length=1), BeforeValidator(_as_list)]


class SlurmSettings(Section):
    account: str | None
    cpu_partition: str | None
    gpu_partition: str | None
    max_minutes: Count


class Settings(Section):
    """See `config/config.yaml` for what each means. Each study adds sections of its own."""

    name: Name
    studies: Any
    device: Device
    slurm: SlurmSettings
    game: GameSettings
    hands: HandSettings
    real_hands: dict[Name, Paths]
    train_on: Name
    real_test_share: Annotated[Share, Field(gt=0, lt=1)]
    real_test_hands: Count
    trained_model: UserPath | None
    transfer_test: bool
    model: ModelSettings
    examples: ExampleSettings
    training: TrainerSettings
    training_processes: Count
    seeds: Annotated[list[Seed], Field(min_length=1)]
    sweep: dict[str, Annotated[list[Any] | dict[Any, Any], Field(min_length=1)]]
    probed_steps: list[Count]
    probes: ProbeSettings
    edits: CaseSettings
    figures: FigureSettings

    def recipes(self) -> dict[tuple[str, int], Recipe]:
        """The models to train, by name and seed: every setting of `sweep` with every seed."""
        recipes = {}
        for (name, values), seed in product(self._sweep_points(), self.seeds):
            fields = self.model_dump(include=_SWEPT_SECTIONS) | {"seed": seed}
            for key, value in values.items():
                fields = merged(fields, self._swept_change(key, value))
            if (name, seed) in recipes:
                raise InputError(f"sweep and seeds: {name} with seed {seed} is listed twice")
            recipes[name, seed] = _validated(Recipe, fields, "sweep: ")
        return recipes

    def swept_values(self) -> dict[str, dict[str, Any]]:
        """For each model's name, its value of each key of `sweep`."""
        recipes = {name: recipe for (name, _), recipe in self.recipes().items()}
        return {
            name: {k: attrgetter(k)(recipes[name]) if "." in k else v for k, v in values.items()}
            for name, values in self._sweep_points()
        }

    def _sweep_points(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for values in product(*self.sweep.values()):
            point = dict(zip(self.sweep, values, strict=True))
            words = (f"{key.split('.')[-1]}_{value}" for key, value in point.items())
            yield re.sub(r"[^\w.-]+", "_", "-".join(words)) or "main", point

    def _swept_change(self, key: str, value: Any) -> dict[str, Any]:
        """A key is a setting with a list of values, or a name of the user's with named changes."""
        if isinstance(named := self.sweep[key], dict) and "." not in key:
            if not re.fullmatch(r"[A-Za-z]\w*", key) or key in (
                *_SWEPT_SECTIONS,
                *MetricRow.__annotations__,
            ):
                raise InputError(f"sweep: {key} cannot name a new column of metrics.csv")
            change = named[value] or {}
            if not isinstance(change, dict) or not change.keys() <= _SWEPT_SECTIONS:
                raise InputError(
                    f"sweep: {key}.{value} may change only model, examples or training"
                )
            return change
        if key.split(".")[0] not in _SWEPT_SECTIONS or "." not in key:
            raise InputError(f"sweep: {key} is not a key under model, examples or training")
        if isinstance(named, dict):
            raise InputError(f"sweep: {key} should have a list of values")
        for part in reversed(key.split(".")):
            value = {part: value}
        return value

    def adopted_record(self) -> ModelRecord | None:
        return read_record(self.trained_model) if self.trained_model else None

    def unlike_learned_game(self) -> str:
        """How `game` differs from the one that `trained_model` is known to have learned."""
        record = self.adopted_record()
        if record is None or record.game is None:
            return ""
        learned = recorded_game(record.game, self.game.agents)
        changes = differences(learned.model_dump(), self.game.model_dump(), "game")
        return "; ".join(f"{key} was {old}, and is {new} here" for key, old, new in changes)

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        recipes = self.recipes().values()
        lists = self.probes.targets.get("decision", []), dict(self)["beliefs"].targets
        names = [{split_target(entry)[1] for entry in entries} for entries in lists]
        taken = SIMULATED, *[EXPORTED] * bool(dict(self)["own_features"].files)
        faults = {
            "studies: nothing is turned on": not (self.studies.poker or self.studies.toy),
            **{f"real_hands: the name {n} is taken": n in self.real_hands for n in taken},
            "train_on: should be simulated or a name in real_hands": (
                self.train_on not in (SIMULATED, *self.real_hands)
            ),
            "trained_model: cannot go with a sweep, several seeds or probed_steps": (
                self.trained_model is not None and (len(recipes) > 1 or self.probed_steps)
            ),
            "beliefs.targets: a target is also under probes.targets.decision": (
                self.studies.beliefs and bool(names[0] & names[1])
            ),
            "probed_steps: each must be a multiple of training.checkpoint_every": any(
                step % recipe.training.checkpoint_every
                for step, recipe in product(self.probed_steps, recipes)
            ),
            "training_processes: more than examples.batch_size": any(
                self.training_processes > recipe.examples.batch_size for recipe in recipes
            ),
        }
        faults |= self._faults_of_own_methods()
        depth = min(recipe.model.layers for recipe in recipes)
        for name, section in self:
            if isinstance(layers := getattr(section, "layers", None), list):
                faults[f"{name}.layers: a layer is beyond model.layers"] = max(layers) > depth
        if self.train_on == SIMULATED and self.trained_model is None:
            faults["hands.model: too few to fill a step and a validation"] = any(
                self._training_steps(recipe) == 0 for recipe in recipes
            )
            faults["probed_steps: a step is past the end of training"] = any(
                step > self._training_steps(r) for step, r in product(self.probed_steps, recipes)
            )
        if (
            self.trained_model
            and not self.transfer_test
            and (changes := self.unlike_learned_game())
        ):
            hint = "Give it that game, or set `transfer_test: true`"
            faults[f"trained_model: it learned another game: {changes}. {hint}"] = True
        if found := [fault for fault, is_present in faults.items() if is_present]:
            raise InputError("\n  ".join(found))
        return self

    def _faults_of_own_methods(self) -> dict[str, Any]:
        features, coding, steering = (
            dict(self)[s] for s in ("own_features", "autoencoder", "steering")
        )
        edited = {split_target(entry)[1] for entry in self.edits.targets}
        names = {*features.files, *coding.dictionaries, *steering.directions}
        return {
            f"{name} cannot name a method of yours: one of ours has that name": True
            for name in sorted(names & catalogue().features.keys())
        } | {
            f"steering.directions.{name}: a target is not among edits.targets": files.keys()
            - edited
            for name, files in steering.directions.items()
        }

    def _training_steps(self, recipe: Recipe) -> int:
        examples = recipe.examples
        held_out = int(self.hands.model * examples.validation_share)
        per_epoch = (self.hands.model - held_out) // (examples.batch_size * examples.accumulation)
        return examples.steps(per_epoch) if held_out else 0


def read_settings(overlays: list[Path], changes: Iterable[dict[str, Any]] = ()) -> Settings:
    """The defaults, under each overlay and then each change. The last overlay gives the `name`."""
    config: dict[str, Any] = {}
    for layer in (*map(read_overlay, (DEFAULTS, *overlays)), *changes):
        config = merged(config, layer)
    if config["name"] is None:
        stem = overlays[-1].stem if overlays else "config"
        config["name"] = "default" if stem == "config" else re.sub(r"[^\w.-]+", "_", stem)
    return _validated(_with_studies(), _fitted_to_source_model(config))


def load_settings(overlay: Path | str | None = None, **changes: Any) -> Settings:
    """The defaults, under an overlay file if there is one, under `changes`.

    >>> load_settings(game={"players": 2}).game.big_blind
    100
    """
    return read_settings([Path(overlay)] if overlay else [], [changes])


def settings_for_model(folder: Path, overlay: Path | None = None) -> Settings:
    """As `load_settings`, but with the game that a model records, if it does."""
    settings, record = load_settings(overlay), read_record(folder)
    if record is None or record.game is None:
        return settings
    return settings.model_copy(update={"game": recorded_game(record.game, settings.game.agents)})


@cache
def _with_studies() -> type[Settings]:
    """`Settings`, with the defaults' switches under `studies`, and every study's `SECTIONS`."""
    switches: dict[str, Any] = dict.fromkeys(read_overlay(DEFAULTS)["studies"], bool)
    sections: dict[str, Any] = {"studies": create_model("Studies", __base__=Section, **switches)}
    for file in sorted(STUDIES.glob("*/settings.py")):
        sections |= import_module(f"pokerbeliefs.studies.{file.parent.name}.settings").SECTIONS
    return create_model("Settings", __base__=Settings, **sections)


def _fitted_to_source_model(config: dict[str, Any]) -> dict[str, Any]:
    """A folder to analyse, or to start from, decides the shape of the model."""
    if not isinstance(model := config["model"], dict):
        return config
    if isinstance(adopted := config["trained_model"], str | Path):
        shape = read_shape(folder := find_model(adopted))
        context = min(shape["context"], _validated(ModelSettings, model).context)
        sizes = {key: shape[key] for key in ("layers", "width", "heads", "mlp_width")}
        record = read_record(folder)
        # Whatever the config says, it was asked only if its record says so.
        unasked = merged(config["examples"], {"questions": {"share": 0}})
        examples = updated(unasked, record.recipe["examples"] if record else {})
        model = model | sizes | {"context": context, "pretrained": None}
        return config | {"trained_model": folder, "model": model, "examples": examples}
    if isinstance(start := model["pretrained"], str | Path) and expanded(start).is_dir():
        shape = read_shape(expanded(start))
        return config | {
            "model": model
            | shape
            | ({"card_parts": False, "card_code_std": 0} if shape["tie_embeddings"] else {})
        }
    return config


def _validated(kind: type[Section], fields: dict[str, Any], prefix: str = "") -> Any:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        lines = []
        for fault in error.errors():
            key = ".".join(map(str, fault["loc"]))
            reason = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
            found = f" (found {fault['input']!r})" if not isinstance(fault["input"], dict) else ""
            lines.append(
                f"{prefix}{key and key + ': '}{reason.removeprefix('Value error, ')}{found}"
            )
        raise InputError("\n  ".join(lines)) from None
