"""The whole config: every package's settings, composed and checked against one another."""

import re
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from pokerbeliefs.beliefs.settings import BeliefSettings, ToySettings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.core.settings import Count, Section, Seed, Share
from pokerbeliefs.hands.settings import HandSettings
from pokerbeliefs.interpret.settings import (
    AutoencoderSettings,
    CaseSettings,
    LensSettings,
    MapSettings,
    PageSettings,
    PatchingSettings,
    ReaderRecipe,
    SteeringSettings,
)
from pokerbeliefs.model.settings import (
    Device,
    EvaluationSettings,
    ExampleSettings,
    ModelSettings,
    Recipe,
    TrainerSettings,
)
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.settings import ProbeSettings, split_target
from pokerbeliefs.report.settings import FigureSettings

SIMULATED = "simulated"

# Names become folders and spreadsheet cells.
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=100)]


def _expanded(path: Path) -> Path:
    return Path(str(path).replace("{project}", str(PROJECT))).expanduser()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


UserPath = Annotated[Path, AfterValidator(_expanded)]
Paths = Annotated[list[UserPath], Field(min_length=1), BeforeValidator(_as_list)]


class Studies(Section):
    poker: bool
    beliefs: bool
    steering: bool
    erasure: bool
    patching: bool
    lens: bool
    autoencoder: bool
    toy: bool


class SlurmSettings(Section):
    account: str | None
    cpu_partition: str | None
    gpu_partition: str | None


class Settings(Section):
    """See `config/config.yaml` for what each means."""

    name: Name
    studies: Studies
    device: Device
    slurm: SlurmSettings
    game: GameSettings
    hands: HandSettings
    real_hands: dict[Name, Paths]
    train_on: Name
    real_test_share: Annotated[Share, Field(gt=0, lt=1)]
    real_test_hands: Count
    trained_model: UserPath | None
    model: ModelSettings
    examples: ExampleSettings
    training: TrainerSettings
    training_processes: Count
    seeds: Annotated[list[Seed], Field(min_length=1)]
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]]
    probed_steps: list[Count]
    evaluation: EvaluationSettings
    probes: ProbeSettings
    maps: MapSettings
    beliefs: BeliefSettings
    edits: CaseSettings
    steering: SteeringSettings
    patching: PatchingSettings
    lens: LensSettings
    autoencoder: AutoencoderSettings
    pages: PageSettings
    toy: ToySettings
    figures: FigureSettings

    def recipes(self) -> dict[tuple[str, int], Recipe]:
        """The models to train, by name and seed: every setting of `sweep` with every seed."""
        recipes = {}
        for *values, seed in product(*self.sweep.values(), self.seeds):
            fields = self.model_dump(include={"model", "examples", "training"}) | {"seed": seed}
            for key, value in zip(self.sweep, values, strict=True):
                if key.split(".")[0] not in fields or "." not in key:
                    raise InputError(f"sweep: {key} is not a key under model, examples or training")
                for part in reversed(key.split(".")):
                    value = {part: value}
                fields = _merged(fields, value)
            words = [f"{k.split('.')[-1]}_{v}" for k, v in zip(self.sweep, values, strict=True)]
            name = re.sub(r"[^\w.-]+", "_", "-".join(words)) or "main"
            if (name, seed) in recipes:
                raise InputError(f"sweep and seeds: {name} with seed {seed} is listed twice")
            recipes[name, seed] = _validated(Recipe, fields, "sweep: ")
        return recipes

    def reader_recipe(self) -> ReaderRecipe:
        return ReaderRecipe(
            game=self.game,
            hand_seed=self.hands.seed,
            hands=self.pages.hands,
            sets=self.probes.sets,
            fitting=self.probes.fitting,
            lens=self.lens,
        )

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        recipes = self.recipes().values()
        targets = self.probes.targets.items()
        names = [(site, split_target(entry)[1]) for site, entries in targets for entry in entries]
        faults = {
            "studies: nothing is turned on": not (self.studies.poker or self.studies.toy),
            f"real_hands: the name {SIMULATED} is taken": SIMULATED in self.real_hands,
            "train_on: should be simulated or a name in real_hands": (
                self.train_on not in (SIMULATED, *self.real_hands)
            ),
            "trained_model: cannot go with a sweep, several seeds or probed_steps": (
                self.trained_model is not None and (len(recipes) > 1 or self.probed_steps)
            ),
            "probes.targets: a target is listed twice": len(set(names)) < len(names),
            "maps.layers: a layer is beyond model.layers": (
                self.trained_model is None
                and max(self.maps.layers or [0]) > next(iter(recipes)).model.layers
            ),
            "autoencoder.layers: a layer is beyond model.layers": (
                self.trained_model is None
                and any(max(self.autoencoder.layers or [0]) > r.model.layers for r in recipes)
            ),
            "probed_steps: each must be a multiple of training.checkpoint_every": any(
                step % recipe.training.checkpoint_every
                for step, recipe in product(self.probed_steps, recipes)
            ),
            "training_processes: more than examples.batch_size": any(
                self.training_processes > recipe.examples.batch_size for recipe in recipes
            ),
        }
        if self.train_on == SIMULATED and self.trained_model is None:
            faults["hands.model: too few to fill a step and a validation"] = any(
                self._training_steps(recipe) == 0 for recipe in recipes
            )
            faults["probed_steps: a step is past the end of training"] = any(
                step > self._training_steps(r) for step, r in product(self.probed_steps, recipes)
            )
        if found := [fault for fault, is_present in faults.items() if is_present]:
            raise InputError("\n  ".join(found))
        return self

    def _training_steps(self, recipe: Recipe) -> int:
        examples = recipe.examples
        held_out = int(self.hands.model * examples.validation_share)
        per_epoch = (self.hands.model - held_out) // (examples.batch_size * examples.accumulation)
        return per_epoch * examples.epochs if held_out else 0


def check_config(config: dict[str, Any], overlays: list[Path]) -> Settings:
    """Settings from a merged config. Without a `name`, it takes the last overlay's."""
    for path in overlays:
        _refuse_repeated_keys(yaml.compose(path.read_bytes()), path)
    stem = overlays[-1].stem if overlays else "config"
    name = "default" if stem == "config" else re.sub(r"[^\w.-]+", "_", stem)
    given = config.get("name")
    return _validated(Settings, config | {"name": name if given is None else str(given)})


def load_settings(overlay: Path | str | None = None, **changes: Any) -> Settings:
    """The defaults, under an overlay file if there is one, under `changes`.

    >>> load_settings(game={"players": 2}).game.big_blind
    100
    """
    overlays = [Path(overlay)] if overlay else []
    config: dict[str, Any] = {}
    for path in (PROJECT / "config" / "config.yaml", *overlays):
        try:
            layer = yaml.safe_load(path.read_bytes()) or {}
        except yaml.YAMLError as error:
            raise InputError(f"{path} is not YAML: {error}") from None
        if not isinstance(layer, dict):
            raise InputError(f"{path} should hold keys and their values")
        config = _merged(config, layer)
    return check_config(_merged(config, changes), overlays)


def _refuse_repeated_keys(node: yaml.Node | None, path: Path) -> None:
    """A YAML loader would silently keep only the last."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
        if str(key.value) in seen:
            raise InputError(
                f"{key.value}: given again on line {key.start_mark.line + 1} of {path}"
            )
        seen.add(str(key.value))
        _refuse_repeated_keys(value, path)


def _merged(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merged(base.get(key), value) for key, value in over.items()}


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
