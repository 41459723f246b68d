"""A simulated hand's note of its agents, which goes with it into Parquet and PHH."""

import json
from dataclasses import replace

import rtoml

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import NO_STYLE, Hands
from pokerbeliefs.poker.settings import AgentSettings, recorded_agents

_FIELD = "_agents"


def note_of(agents: AgentSettings) -> str:
    """TOML for `Hands.extras`: the policy, and the other settings where they are not the usual."""
    usual = recorded_agents({}).model_dump(mode="json")
    settings = agents.model_dump(mode="json").items()
    noted = {key: value for key, value in settings if key == "policy" or value != usual[key]}
    return rtoml.dumps({_FIELD: json.dumps(noted)})


def with_notes(hands: Hands) -> Hands:
    """Simulated hands that have no note, as in format 1, are taken for the default agents'."""
    lacks_one = (hands.styles[:, 0] != NO_STYLE) & ~hands.extras.astype(bool)
    extras = hands.extras.copy()
    extras[lacks_one] = note_of(recorded_agents({}))
    return replace(hands, extras=extras)


def noted_agents(extras: str | None, own: AgentSettings | None = None) -> AgentSettings | None:
    """None if there is no note. See `recorded_agents` for `own`."""
    if (note := _note_in(extras)) is None:
        return None
    try:
        return recorded_agents(dict(json.loads(note)), own)
    except (ValueError, TypeError):
        raise InputError(f"the field {_FIELD} does not describe agents: {note}") from None


def _note_in(extras: str | None) -> str | None:
    return rtoml.loads(extras).get(_FIELD) if extras and _FIELD in extras else None
