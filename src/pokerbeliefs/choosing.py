"""Which policy and which model a command takes for a user's hand, and what it must say of them."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.overlays import read_overlay
from pokerbeliefs.core.project import SHIPPED_MODELS, model_name
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.who_played import noted_agents
from pokerbeliefs.model.folders import find_model
from pokerbeliefs.model.record import read_record
from pokerbeliefs.poker.policies.names import MYOPIC, PLURIBUS
from pokerbeliefs.poker.settings import AgentSettings, GameSettings, recorded_agents, recorded_game

logger = logging.getLogger(__name__)

_LIKE_DEPTHS = 0.1
"""Stacks within this share of those that a model learned are alike."""


class Players(NamedTuple):
    agents: AgentSettings
    """Whom the observer takes the players for."""
    are_simulated: bool
    """By those very agents, so that its posterior is the true one."""

    def __str__(self) -> str:
        if self.are_simulated:
            return f"The observer knows the policy that played: {policy_name(self.agents)}."
        return (
            f"The observer takes the players for {policy_name(self.agents)}. That is only a model"
            " of them, so its odds are no true posterior."
        )


class Chooser:
    """`model` and `overlay` are a command's `--model` and `--configfile`, if it has them."""

    def __init__(self, model: Path | None = None, overlay: Path | None = None) -> None:
        self._model = model and find_model(model)
        self._own = load_settings(overlay).game.agents
        names_agents = overlay and "agents" in read_overlay(overlay).get("game", {})
        self._for_others = self._own if names_agents else _pluribus()
        self._said: set[str] = set()

    def players(self, extras: str | None) -> Players:
        """Of a hand with these `extras`."""
        noted = noted_agents(extras, self._own)
        return Players(noted or self._for_others, noted is not None)

    def model(self, players: Players, is_able: Callable[[Path], bool] = bool) -> Path:
        """Among the shipped ones that are able, the first that learned from these players."""
        shipped = SHIPPED_MODELS.values()
        able = [self._model] if self._model else [*filter(is_able, shipped)] or [*shipped]
        return next((each for each in able if self._learned_from(each, players)), able[0])

    def cautions(self, hands: Hands, players: Players, folder: Path) -> list[str]:
        """How the hands differ from those that the model learned."""
        if (game := self._game_of(folder)) is None:
            return ["The model does not record which game it learned."] * (not read_record(folder))
        depth = game.stack / game.big_blind
        depths = hands.setups["stacks"] / hands.setups["min_bet"][:, None]
        unlike = {
            f"The model learned only tables of {game.players} players, and this table is not one:"
            " do not trust it here.": (hands.players != game.players).any(),
            f"The model learned only stacks of {depth:g} big blinds, and it cannot see that these"
            " differ.": ((depths > 0) & ~np.isclose(depths, depth, _LIKE_DEPTHS)).any(),
            f"The model learned from other players than {policy_name(players.agents)}.": (
                game.agents != players.agents
            ),
        }
        return [caution for caution, applies in unlike.items() if applies]

    def announce(self, hands: Hands, players: Players, folder: Path, observes: bool = True) -> None:
        """Log what is used, and the cautions. Nothing is said twice."""
        game = self._game_of(folder)
        learned = f", which learned from {policy_name(game.agents)}" if game else ""
        used = [f"Answered by {model_name(folder)}{learned}.", *[str(players)] * observes]
        for line in (*used, *self.cautions(hands, players, folder)):
            if line not in self._said:
                logger.warning(line)
                self._said.add(line)

    def _game_of(self, folder: Path) -> GameSettings | None:
        record = read_record(folder)
        return recorded_game(record.game, self._own) if record and record.game else None

    def _learned_from(self, folder: Path, players: Players) -> bool:
        return (game := self._game_of(folder)) is not None and game.agents == players.agents


def policy_name(agents: AgentSettings) -> str:
    source = agents.policy.source
    if source == MYOPIC:
        return (
            "the default agents"
            if agents == recorded_agents({})
            else "myopic agents of other styles"
        )
    return "the policy fitted to Pluribus's table" if source == PLURIBUS else f"the policy {source}"


def _pluribus() -> AgentSettings:
    return load_settings(game={"agents": {"policy": PLURIBUS}}).game.agents
