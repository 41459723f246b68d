"""What a model was trained to answer, by its record. To anything else it would answer nonsense."""

from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.project import SHIPPED_MODELS, model_name
from pokerbeliefs.model.folders import reads_text
from pokerbeliefs.model.record import ModelRecord, read_record
from pokerbeliefs.model.settings import has_questions


class Ability(Enum):
    NEXT_TOKEN = "to predict the next action"
    SEAT_VIEW = "on hands seen from one seat"
    INFILL = "to fill a gap"
    SIZES = "to predict the size of a bet"
    DEALING = "to deal the board"
    SHOWS = "to predict a showdown"
    HOLE_INFILL = "to fill a gap in the hole cards"
    QUESTIONS = "to say what a hidden player holds"


_ABOUT_HOLE_CARDS = {Ability.HOLE_INFILL, Ability.QUESTIONS}


def abilities(folder: Path) -> set[Ability]:
    """A model with no record gets the benefit of the doubt, except about hidden cards."""
    if reads_text(folder):  # Only its chances of the actions are worked out.
        return {Ability.NEXT_TOKEN, Ability.SEAT_VIEW}
    if (record := read_record(folder)) is None:
        return set(Ability) - _ABOUT_HOLE_CARDS
    return taught_by(record.recipe["examples"])


def was_ever_asked(record: ModelRecord) -> bool:
    """Whether any stage of its training had hidden cards as the answers."""
    return bool(ever_taught(record) & _ABOUT_HOLE_CARDS)


def ever_taught(record: ModelRecord) -> set[Ability]:
    """In any stage of its training that is on record."""
    stages = record.recipe, *record.earlier_recipes
    return {ability for stage in stages for ability in taught_by(stage["examples"])}


def taught_by(examples: Mapping[str, Any]) -> set[Ability]:
    """From `ExampleSettings`, as a record of any age holds them."""
    weights, infill_share = examples["loss_weights"], examples["infill_share"]
    amounts = {
        Ability.NEXT_TOKEN: 1 - infill_share,
        Ability.SEAT_VIEW: max(examples["seat_view_share"]),
        Ability.INFILL: infill_share,
        Ability.SIZES: weights["size"],
        Ability.DEALING: weights["dealt_card"],
        Ability.SHOWS: weights["other"],
        Ability.HOLE_INFILL: infill_share * weights.get("infilled_hole_card", 0),
        Ability.QUESTIONS: has_questions(examples),
    }
    return {ability for ability, amount in amounts.items() if amount}


def require(folder: Path, needed: set[Ability]) -> None:
    if lacking := needed - abilities(folder):
        what = next(ability for ability in Ability if ability in lacking).value
        verb = "was not trained" if read_record(folder) else "has no record of being trained"
        able = [name for name, path in SHIPPED_MODELS.items() if needed <= abilities(path)]
        hint = f". Try --model {able[0]}" if able else ""
        raise InputError(f"{model_name(folder)} {verb} {what}{hint}")
