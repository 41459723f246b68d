"""The model's rival at predicting actions: an MLP on the public history, given as many hands."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.files import cache_folder
from pokerbeliefs.core.fingerprint import code_fingerprint, digest
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import simulate, simulate_in_chunks
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.studies.beliefs.settings import HistoryNetworkSettings

_HANDS_FOR_SCALING = 2000


def predict_with_network(
    game: GameSettings,
    hands: int,
    seed: int,
    settings: HistoryNetworkSettings,
    test: Iterable[Hands],
) -> Array:
    """Log probabilities (betting decisions, BETTING_KINDS) for chunks of test hands.

    The network makes one pass over the hands that the model trained on. Its weights are cached.
    """
    torch.manual_seed(seed)
    sample, _ = _examples(simulate(game, _HANDS_FOR_SCALING, seed))
    mean, spread = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.1)
    network = nn.Sequential(
        nn.Linear(len(mean), settings.width),
        nn.SiLU(),
        nn.Linear(settings.width, settings.width),
        nn.SiLU(),
        nn.Linear(settings.width, BETTING_KINDS),
    )
    key = digest(str([game, hands, seed, settings, code_fingerprint(Path(__file__))]))
    if (cached := cache_folder() / "baselines" / f"{key}.safetensors").exists():
        network.load_state_dict(read_tensors(cached)[0])
    else:
        optimizer, done = torch.optim.Adam(network.parameters(), fused=True), 0
        for chunk in simulate_in_chunks(game, hands, seed):
            features, kinds = _examples(chunk)
            batches = torch.randperm(len(kinds)).split(settings.batch_size)
            for number, batch in enumerate(batches):
                progress = (done + len(chunk) * number / len(batches)) / hands
                optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - progress)
                optimizer.zero_grad()
                logits = network((features[batch] - mean) / spread)
                nn.functional.cross_entropy(logits, kinds[batch]).backward()
                optimizer.step()
            done += len(chunk)
        write_tensors(network.state_dict(), cached)
    with torch.no_grad():
        logits = torch.cat([network((_examples(chunk)[0] - mean) / spread) for chunk in test])
    return logits.log_softmax(dim=1).numpy()


def _examples(hands: Hands) -> tuple[Tensor, Tensor]:
    decisions = replay(hands).decisions
    rows = np.flatnonzero(is_betting(decisions))
    features = torch.as_tensor(public_history(decisions, rows))
    # Chips range over orders of magnitude.
    return features.asinh(), torch.as_tensor(decisions["kind"][rows].astype(np.int64))
