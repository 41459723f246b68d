"""What a reader must know of the model before any of its scores."""

from collections.abc import Iterator
from pathlib import Path

from pokerbeliefs.config import SIMULATED, Settings
from pokerbeliefs.model.abilities import Ability, ever_taught, taught_by
from pokerbeliefs.model.folders import reads_text
from pokerbeliefs.model.record import read_record


def cautions(settings: Settings) -> list[str]:
    record, said = settings.adopted_record(), []
    if settings.trained_model is not None and reads_text(settings.trained_model):
        said.append(
            "This is a language model, which reads hands as text. Nothing says that it was trained"
            " on this game, and it may have seen the real hands that are scored."
        )
    elif settings.trained_model is not None and record is None:
        said.append(
            "The model's folder does not record its game, its recipe or its training hands. It is"
            " taken to have learned this game, and it may have seen the real hands that are scored."
        )
    if changes := settings.unlike_learned_game():
        said.append(f"This is a transfer test. The model learned another game: {changes}.")
    if (train_on := record.train_on if record else settings.train_on) != SIMULATED:
        said.append(
            f"The model learned from real hands ({train_on}), so its scores on simulated hands are"
            " a transfer test."
        )
        if record:
            said.append("Its baselines were fitted on simulated hands, and not on those.")
    return [*said, *_untaught(settings)]


def _untaught(settings: Settings) -> Iterator[str]:
    """Of each recipe that is tested on something that no stage of its training taught."""
    recipes = {name: recipe for (name, _), recipe in settings.recipes().items()}
    for name, recipe in recipes.items():
        model = "The model" if len(recipes) == 1 else f"The model {name}"
        taught = taught_by(recipe.examples.model_dump())
        start = settings.trained_model or recipe.model.pretrained
        if start and (record := read_record(Path(start))):
            taught |= ever_taught(record)
        if Ability.NEXT_TOKEN not in taught:
            yield (
                f"{model} learned only to fill gaps, so it has no next move. Scores that rest on"
                " one say little: both gaps, legal moves, conditional probes and every edit."
            )
        if Ability.SEAT_VIEW not in taught:
            yield (
                f"{model} always saw every player's cards. Most tests hide all but one seat's,"
                " and so give it hands of a kind that it never met."
            )
