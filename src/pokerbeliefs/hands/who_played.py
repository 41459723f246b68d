"""A simulated hand's note of its agents, which goes with it into Parquet and PHH."""

import json

import rtoml

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.poker.settings import AgentSettings, recorded_agents

_FIELD = "_agents"


def note_of(agents: AgentSettings) -> str:
    """TOML for `Hands.extras`: the policy, and the other settings where they are not the usual."""
    usual = recorded_agents({}).model_dump(mode="json")
    settings = agents.model_dump(mode="json").items()
    noted = {key: value for key, value in settings if key == "policy" or value != usual[key]}
    return rtoml.dumps({_FIELD: json.dumps(noted)})


def noted_agents(extras: str | None, own: AgentSettings | None = None) -> AgentSettings | None:
    """None if there is no note. See `recorded_agents` for `own`."""
    if _FIELD not in (extras or "") or (note := rtoml.loads(extras or "").get(_FIELD)) is None:
        return None
    try:
        return recorded_agents(dict(json.loads(note)), own)
    except (ValueError, TypeError):
        raise InputError(f"the field {_FIELD} does not describe agents: {note}") from None
