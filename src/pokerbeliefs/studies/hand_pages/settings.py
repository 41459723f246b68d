"""The example pages, and the probes that pages read with."""

from typing import Annotated, Any

from pydantic import Field

from pokerbeliefs.core.settings import Natural, Section, Seed
from pokerbeliefs.interpret.settings import Descent
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.settings import FitSettings, SetSettings, Size


class PageProbeHands(Section):
    fit: Size
    validation: Size


class PageSettings(Section):
    examples: Annotated[Natural, Field(le=99)]
    hands: PageProbeHands


class PageProbeRecipe(Section):
    """All that decides a model's page probes."""

    game: GameSettings
    hand_seed: Seed
    hands: PageProbeHands
    sets: SetSettings
    fitting: FitSettings
    lens: Descent

    @staticmethod
    def of(config: Any) -> "PageProbeRecipe":
        parts = {"sets": config.probes.sets, "fitting": config.probes.fitting, "lens": config.lens}
        return PageProbeRecipe(
            game=config.game, hand_seed=config.hands.seed, hands=config.pages.hands, **parts
        )


SECTIONS = {"pages": PageSettings}
