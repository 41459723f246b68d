"""Fitting a policy to the decisions of real players whose cards are known."""

import logging
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from scipy.special import logsumexp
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
from pokerbeliefs.poker.events import BET_RAISE, BETTING_KINDS, MAX_SEATS
from pokerbeliefs.poker.policies.features import HOLDING_COLUMNS, note_holding, public_features
from pokerbeliefs.poker.policies.fitted import CHOICES, TRAIT_EFFECTS, FittedPolicy, Network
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
    allowed: Tensor
    """(rows, CHOICES): zero, or `_FORBIDDEN`."""
    chosen: Tensor
    """(rows, CHOICES): a one for the kind and for any size, if an agent could have chosen them."""
    hands: Array
    seats: Array


def fit_policy(
    fit: Hands, validation: Hands, settings: PolicyFitSettings, source: str
) -> tuple[FittedPolicy, list[MetricRow]]:
    """The weight decay, and whether there are styles, are chosen on `validation`."""
    learned, held_out = examples_of(fit), examples_of(validation)
    networks = [_trained(learned, decay, settings) for decay in settings.weight_decays]
    with torch.no_grad():
        losses = [_losses(network(held_out.features), held_out).mean() for network in networks]
        network = networks[np.argmin(losses)]
        logits, held_out_logits = network(learned.features), network(held_out.features)
    logger.info("Validation losses by weight decay: %s", np.round(losses, 4))

    traits = _styles(logits, learned, fit, settings.most_styles)
    gain = _gain_from_styles(held_out_logits, held_out, traits)
    traits = traits if gain["low"] > 0 else np.zeros_like(traits[:1])
    layers = (layer for layer in network if isinstance(layer, nn.Linear))
    weights = (torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in layers)
    seen = np.unique(np.concatenate([identities(fit), identities(validation)]))
    policy = FittedPolicy(Network(*weights), traits, seen, {"fitted_to": source})
    return policy, [gain, MetricRow(metric="styles", value=len(traits), n=len(learned.hands))]


def examples_of(hands: Hands) -> Examples:
    every = replay(hands).decisions
    every = every[is_betting(every)]
    rows, play = np.flatnonzero(cards_are_known(every)), PublicPlay(every)
    if len(rows) < LEAST_DECISIONS:
        raise InputError(
            f"a policy needs {LEAST_DECISIONS} decisions with known cards in each split, and one"
            f" has {len(rows)}. Cards that are known only from a showdown do not count"
        )
    decisions, parts = every[rows], np.split(rows, range(_CHUNK, len(rows), _CHUNK))
    public = np.concatenate([public_features(every[part], play.history(part)) for part in parts])
    features = np.hstack([_holding_features(decisions, equity_levels(decisions)), public])
    allowed = np.hstack([kind_menus(decisions), size_menus(decisions)])
    choices = np.arange(CHOICES)
    size = np.where(decisions["kind"] == BET_RAISE, BETTING_KINDS + decisions["size_bin"], -1)
    chosen = allowed & ((choices == decisions["kind"][:, None]) | (choices == size[:, None]))
    tensors = (torch.tensor(part).float() for part in (features, ~allowed * _FORBIDDEN, chosen))
    return Examples(*tensors, decisions["hand"], decisions["seat"])


@kernel
def _holding_features(decisions: Array, levels: Array) -> Array:
    features = np.empty((len(decisions), HOLDING_COLUMNS), np.float32)
    for row, decision in enumerate(decisions):
        note_holding(decision.hole, levels[row], mask_of(decision.board), features[row])
    return features


def _losses(logits: Tensor, examples: Examples, rows: Tensor | slice = slice(None)) -> Tensor:
    """Of each decision's kind and size together."""
    kinds, sizes = (logits + examples.allowed[rows]).tensor_split([BETTING_KINDS], dim=-1)
    logs = torch.cat([kinds.log_softmax(dim=-1), sizes.log_softmax(dim=-1)], dim=-1)
    return -(logs * examples.chosen[rows]).sum(dim=-1)


def _trained(examples: Examples, weight_decay: float, settings: PolicyFitSettings) -> nn.Sequential:
    torch.manual_seed(settings.seed)
    width = settings.width
    hidden = nn.Linear(examples.features.shape[1], width), nn.ReLU(), nn.Linear(width, width)
    network = nn.Sequential(*hidden, nn.ReLU(), nn.Linear(width, CHOICES))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)
    for step in range(settings.steps):
        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - step / settings.steps)
        batch = torch.randint(len(examples.features), (settings.batch_size,))
        optimizer.zero_grad()
        _losses(network(examples.features[batch]), examples, batch).mean().backward()
        optimizer.step()
    return network


def _styles(logits: Tensor, examples: Examples, hands: Hands, count: int) -> Array:
    """(count, 3): named players' leanings, each about as often as that player acts."""
    names = [player_names(hands, hand) for hand in range(len(hands))]
    actors = [names[hand][seat] for hand, seat in zip(examples.hands, examples.seats, strict=True)]
    players, distinct = pd.factorize(np.array(actors))
    traits = torch.zeros(len(distinct), len(TRAIT_EFFECTS), requires_grad=True)
    optimizer = torch.optim.LBFGS([traits], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        leaning = logits + traits[players] @ torch.tensor(TRAIT_EFFECTS).float()
        total = _losses(leaning, examples).sum() + (traits / _TRAIT_SPREAD).square().sum() / 2
        total.backward()
        return total

    optimizer.step(loss)
    drawn = np.sort(players)[((np.arange(count) + 0.5) * len(players) / count).astype(int)]
    return traits.detach().double().numpy()[drawn]


def _gain_from_styles(logits: Tensor, examples: Examples, traits: Array) -> MetricRow:
    """Nats on a player's actions in one hand, for one who knows the styles but not whose it is."""
    leanings = torch.tensor(np.vstack([np.zeros(len(TRAIT_EFFECTS)), traits]) @ TRAIT_EFFECTS)
    by_decision = np.column_stack([-_losses(logits + each, examples) for each in leanings])
    totals = pd.DataFrame(by_decision).groupby(examples.hands * MAX_SEATS + examples.seats).sum()
    plain, by_style = np.hsplit(totals.to_numpy(), [1])
    gains = logsumexp(by_style, axis=1, b=1 / len(traits)) - plain[:, 0]
    bootstrap = Bootstrap(totals.index.to_numpy() // MAX_SEATS)
    return bootstrap.estimate(bootstrap.means(gains), variant="validation", metric="style_gain")
