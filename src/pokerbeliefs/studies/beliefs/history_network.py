"""The model's rival at predicting actions: an MLP on the public history, given as many hands."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.probes.one_pass import Task, read_mlp


def history_task() -> Task:
    code = code_fingerprint(Path(__file__))
    return Task("history_network", lambda hands, _: _examples(hands), BETTING_KINDS, 0.1, code)


@torch.no_grad()
def predict_with_network(weights: Path, test: Iterable[Hands]) -> Array:
    """Log probabilities (betting decisions, BETTING_KINDS) for chunks of test hands."""
    mlp = read_mlp(weights)
    logits = torch.cat([mlp(torch.as_tensor(_examples(chunk)[0])) for chunk in test])
    return logits.log_softmax(dim=1).numpy()


def _examples(hands: Hands) -> tuple[Array, Array]:
    decisions = replay(hands).decisions
    rows = np.flatnonzero(is_betting(decisions))
    # Chips range over orders of magnitude.
    return np.arcsinh(public_history(decisions, rows)), decisions["kind"][rows].astype(np.int64)
