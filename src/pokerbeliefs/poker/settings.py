"""Settings of the table and its agents."""

from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, model_validator

from pokerbeliefs.core.nested import updated
from pokerbeliefs.core.overlays import read_overlay
from pokerbeliefs.core.project import DEFAULTS
from pokerbeliefs.core.settings import Count, Positive, Section, Seed, Share
from pokerbeliefs.poker.policies.names import PolicyName

MOST_STYLES = 1000


def _ordered(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("should be [lowest, highest]")
    return ends


type Range[Number: float] = Annotated[tuple[Number, Number], AfterValidator(_ordered)]


class TraitRanges(Section):
    """The range from which each style draws each of the paper's seven traits."""

    raise_propensity: Range[Share]
    tightness: Range[Positive]
    bluff_frequency: Range[Share]
    call_willingness: Range[Share]
    bet_scale: Range[Positive]
    raise_scale: Range[Positive]
    continuation: Range[Share]


class AgentSettings(Section):
    policy: Annotated[PolicyName, PlainValidator(PolicyName.typed), PlainSerializer(str, str)]
    styles: Annotated[Count, Field(le=MOST_STYLES)]
    seed: Seed
    traits: TraitRanges


class GameSettings(Section):
    players: Annotated[Count, Field(ge=2, le=10)]
    small_blind: Count
    # With fewer chips in the pot, rounding would move a bet into another bin.
    big_blind: Annotated[Count, Field(ge=10)]
    stack: Annotated[Count, Field(le=10**12)]
    agents: AgentSettings

    @model_validator(mode="after")
    def _stakes_rise(self) -> Self:
        if not self.small_blind < self.big_blind < self.stack:
            raise ValueError("needs small_blind < big_blind < stack")
        return self


def recorded_agents(recorded: dict[str, Any], own: AgentSettings | None = None) -> AgentSettings:
    """Those that a model or a hand has on record. Settings that it lacks take their defaults.

    If the user's `own` agents have the same policy, their name for it is taken, which may be run.
    """
    settings = updated(_default_game()["agents"], recorded)
    policy = PolicyName.recorded(str(settings["policy"]))
    settings["policy"] = own.policy if own and own.policy == policy else policy
    return AgentSettings.model_validate(settings)


def recorded_game(recorded: dict[str, Any], own: AgentSettings | None = None) -> GameSettings:
    agents = recorded_agents(recorded.get("agents", {}), own)
    return GameSettings.model_validate(updated(_default_game(), recorded) | {"agents": agents})


@cache
def _default_game() -> dict[str, Any]:
    return read_overlay(DEFAULTS)["game"]
