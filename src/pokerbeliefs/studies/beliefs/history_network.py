"""The model's rival at predicting actions: an MLP on the public history, given as many hands."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.one_pass import learn_in_one_pass, new_mlp
from pokerbeliefs.probes.settings import OnePassSettings

_HANDS_FOR_SCALING = 2000


def predict_with_network(
    game: GameSettings,
    hands: int,
    seed: int,
    settings: OnePassSettings,
    test: Iterable[Hands],
) -> Array:
    """Log probabilities (betting decisions, BETTING_KINDS) for chunks of test hands.

    The network makes one pass over the hands that the model trained on. Its weights are cached.
    """
    torch.manual_seed(seed)
    sample, _ = _examples(simulate(game, _HANDS_FOR_SCALING, seed))
    mean, spread = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.1)
    network = new_mlp(len(mean), settings, BETTING_KINDS)

    def scaled(chunk: Hands) -> tuple[Tensor, Tensor]:
        features, kinds = _examples(chunk)
        return (features - mean) / spread, kinds

    code = code_fingerprint(Path(__file__))
    learn_in_one_pass(network, scaled, game, hands, seed, settings, code)
    with torch.no_grad():
        logits = torch.cat([network(scaled(chunk)[0]) for chunk in test])
    return logits.log_softmax(dim=1).numpy()


def _examples(hands: Hands) -> tuple[Tensor, Tensor]:
    decisions = replay(hands).decisions
    rows = np.flatnonzero(is_betting(decisions))
    features = torch.as_tensor(public_history(decisions, rows))
    # Chips range over orders of magnitude.
    return features.asinh(), torch.as_tensor(decisions["kind"][rows].astype(np.int64))
