"""Fitting a policy to the decisions of real players whose cards are known.

Real decisions are few, so several networks learn them. One quick network then learns their mean.
"""

import logging
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.hands.card_oracle import equity_levels
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.writer import player_names
from pokerbeliefs.hands.replay import cards_are_known, is_betting, replay
from pokerbeliefs.hands.splitting import identities
from pokerbeliefs.hands.turns import PublicPlay
from pokerbeliefs.poker.agents import kind_menus, size_menus
from pokerbeliefs.poker.cards import mask_of
from pokerbeliefs.poker.events import BET_RAISE, BETTING_KINDS
from pokerbeliefs.poker.policies.features import HOLDING_COLUMNS, note_holding, public_features
from pokerbeliefs.poker.policies.fitted import CHOICES, TRAIT_EFFECTS, FittedPolicy, Network
from pokerbeliefs.probes.cases import with_other_holes
from pokerbeliefs.studies.real_play.settings import PolicyFitSettings

logger = logging.getLogger(__name__)

LEAST_DECISIONS = 100

_FORBIDDEN = -30.0
_TRAIT_SPREAD = 0.2
"""The prior's standard deviation for a player's leanings, which holds back those seldom seen."""
_CHUNK = 20_000


class Examples(NamedTuple):
    """A row for each decision whose player's cards are known."""

    features: Tensor
    offsets: Tensor
    """(rows, CHOICES) to add to the logits: `_FORBIDDEN`, and any leanings of the player."""
    chosen: Tensor
    """(rows, CHOICES): a one for the kind and for any size, if an agent could have chosen them."""
    hands: Array
    players: Array
    """Their names, which are empty if the hands give none."""


def fit_policy(
    fit: Hands, validation: Hands, settings: PolicyFitSettings, source: str
) -> tuple[FittedPolicy, list[MetricRow]]:
    """The weight decay, and whether there are styles, are chosen on `validation`."""
    learned, held_out = examples_of(fit), examples_of(validation)
    weight_decay, plain = _tuned(learned, held_out, settings)
    traits = _traits_by_player(plain, learned)
    gain = _gain_from_traits(plain, held_out, traits)
    styles = np.zeros((1, len(TRAIT_EFFECTS)))
    if gain["low"] > 0:
        # Otherwise the network would infer a player's style from the history, and count it twice.
        learned = _leaning(learned, traits)
        styles = _styles(traits, learned.players, settings.most_styles)

    seeds = range(settings.seed, settings.seed + settings.teachers)
    teachers = [_trained(learned, weight_decay, seed, settings.steps, settings) for seed in seeds]
    lessons = _taught(teachers, [examples_of(fit, seed) for seed in (None, settings.seed)])
    network = _trained(lessons, 0, settings.seed, 3 * settings.steps, settings)
    layers = (layer for layer in network if isinstance(layer, nn.Linear))
    weights = (torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in layers)
    seen = np.unique(np.concatenate([identities(fit), identities(validation)]))
    policy = FittedPolicy(Network(*weights), styles, seen, {"fitted_to": source})
    return policy, [gain, MetricRow(metric="styles", value=len(styles), n=len(learned.hands))]


def examples_of(hands: Hands, other_holes: int | None = None) -> Examples:
    """With a seed for `other_holes`, each player is dealt two random cards in place of its own."""
    every = replay(hands).decisions
    every = every[is_betting(every)]
    rows, play = np.flatnonzero(cards_are_known(every)), PublicPlay(every)
    if len(rows) < LEAST_DECISIONS:
        raise InputError(
            f"a policy needs {LEAST_DECISIONS} decisions with known cards in each split, and one"
            f" has {len(rows)}. Cards that are known only from a showdown do not count"
        )
    decisions, parts = every[rows], np.split(rows, range(_CHUNK, len(rows), _CHUNK))
    if other_holes is not None:
        decisions = with_other_holes(decisions, other_holes)
    public = np.concatenate([public_features(every[part], play.history(part)) for part in parts])
    features = np.hstack([_holding_features(decisions, equity_levels(decisions)), public])
    allowed = np.hstack([kind_menus(decisions), size_menus(decisions)])
    choices = np.arange(CHOICES)
    size = np.where(decisions["kind"] == BET_RAISE, BETTING_KINDS + decisions["size_bin"], -1)
    chosen = allowed & ((choices == decisions["kind"][:, None]) | (choices == size[:, None]))
    as_floats = partial(torch.tensor, dtype=torch.float32)
    tensors = as_floats(features), as_floats(~allowed * _FORBIDDEN), as_floats(chosen)
    names = [player_names(hands, hand) for hand in range(len(hands))]
    players = np.array([names[hand][seat] for hand, seat in decisions[["hand", "seat"]].tolist()])
    return Examples(*tensors, decisions["hand"], players)


@kernel
def _holding_features(decisions: Array, levels: Array) -> Array:
    features = np.empty((len(decisions), HOLDING_COLUMNS), np.float32)
    for row, decision in enumerate(decisions):
        note_holding(decision.hole, levels[row], mask_of(decision.board), features[row])
    return features


def _log_probabilities(logits: Tensor) -> Tensor:
    """Of the kinds, and then of the sizes given a bet or raise."""
    parts = logits.tensor_split([BETTING_KINDS], dim=-1)
    return torch.cat([part.log_softmax(dim=-1) for part in parts], dim=-1)


def _losses(logits: Tensor, examples: Examples, rows: Tensor | slice = slice(None)) -> Tensor:
    """Of each decision's kind and size together."""
    return -(_log_probabilities(logits + examples.offsets[rows]) * examples.chosen[rows]).sum(
        dim=-1
    )


def _tuned(
    learned: Examples, held_out: Examples, settings: PolicyFitSettings
) -> tuple[float, nn.Sequential]:
    """The best weight decay, and its network."""
    tried, losses = {}, {}
    for decay in settings.weight_decays:
        tried[decay] = _trained(learned, decay, settings.seed, settings.steps, settings)
        losses[decay] = _losses(tried[decay](held_out.features), held_out).mean().item()
    logger.info("Validation losses by weight decay: %s", losses)
    best = min(losses, key=losses.__getitem__)
    return best, tried[best]


@torch.no_grad()
def _taught(teachers: list[nn.Sequential], parts: list[Examples]) -> Examples:
    """The examples, with the teachers' chances in place of what was chosen."""
    features = torch.cat([part.features for part in parts])
    offsets = torch.cat([part.offsets for part in parts])
    logits = torch.stack([teacher(features) for teacher in teachers]).mean(dim=0)
    chances = _log_probabilities(logits + offsets).exp()
    chances[:, BETTING_KINDS:] *= chances[:, BET_RAISE, None]
    return parts[0]._replace(features=features, offsets=offsets, chosen=chances)


def _trained(
    examples: Examples, weight_decay: float, seed: int, steps: int, settings: PolicyFitSettings
) -> nn.Sequential:
    torch.manual_seed(seed)
    width = settings.width
    hidden = nn.Linear(examples.features.shape[1], width), nn.ReLU(), nn.Linear(width, width)
    network = nn.Sequential(*hidden, nn.ReLU(), nn.Linear(width, CHOICES))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - step / steps)
        batch = torch.randint(len(examples.features), (settings.batch_size,))
        optimizer.zero_grad()
        _losses(network(examples.features[batch]), examples, batch).mean().backward()
        optimizer.step()
    return network


def _traits_by_player(network: nn.Module, examples: Examples) -> pd.DataFrame:
    """Each player's leanings away from the network."""
    players, names = pd.factorize(examples.players, sort=True)
    logits, effects = network(examples.features).detach(), torch.tensor(TRAIT_EFFECTS).float()
    traits = torch.zeros(len(names), len(effects), requires_grad=True)
    optimizer = torch.optim.LBFGS([traits], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        misfit = _losses(logits + traits[players] @ effects, examples).sum()
        (total := misfit + (traits / _TRAIT_SPREAD).square().sum() / 2).backward()
        return total

    optimizer.step(loss)
    # What all players share is no style.
    return pd.DataFrame((traits - traits[players].mean(dim=0)).detach().double(), index=names)


def _leaning(examples: Examples, traits: pd.DataFrame) -> Examples:
    leanings = traits.reindex(examples.players, fill_value=0).to_numpy() @ TRAIT_EFFECTS
    return examples._replace(offsets=examples.offsets + torch.tensor(leanings).float())


@torch.no_grad()
def _gain_from_traits(network: nn.Module, examples: Examples, traits: pd.DataFrame) -> MetricRow:
    """Nats a decision, from knowing how its player leaned at other sittings."""
    logits, bootstrap = network(examples.features), Bootstrap(examples.hands)
    gains = _losses(logits, examples) - _losses(logits, _leaning(examples, traits))
    draws = bootstrap.means(gains.numpy())
    return bootstrap.estimate(draws, variant="validation", metric="style_gain")


def _styles(traits: pd.DataFrame, players: Array, count: int) -> Array:
    """(count, 3): players' traits, each about as often as that player acts."""
    evenly = ((np.arange(count) + 0.5) * len(players) / count).astype(int)
    return traits.loc[np.sort(players)[evenly]].to_numpy()
