"""What a reader must know of the model before any of its scores."""

from pokerbeliefs.config import SIMULATED, Settings
from pokerbeliefs.model.folders import reads_text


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
    return said
