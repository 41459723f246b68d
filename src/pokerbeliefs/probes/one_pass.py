"""Rivals that learn from as many hands as the model: MLPs that make one pass over fresh ones."""

from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn

from pokerbeliefs.core.files import cache_folder
from pokerbeliefs.core.fingerprint import digest
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.simulation import simulate_in_chunks
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.settings import OnePassSettings


def new_mlp(inputs: int, settings: OnePassSettings, outputs: int) -> nn.Sequential:
    widths = [inputs, *[settings.width] * settings.hidden_layers]
    hidden = [part for shape in pairwise(widths) for part in (nn.Linear(*shape), nn.SiLU())]
    return nn.Sequential(*hidden, nn.Linear(settings.width, outputs))


def learn_in_one_pass(
    network: nn.Module,
    examples: Callable[[Hands], tuple[Tensor, Tensor]],
    game: GameSettings,
    hands: int,
    seed: int,
    settings: OnePassSettings,
    cache_key: str,
) -> None:
    """Fit a classifier to the features and classes that `examples` finds in each chunk of hands.

    The weights are cached, so `cache_key` must stand for the network and for `examples`.
    """
    key = digest(str([game.model_dump_json(), hands, seed, settings, cache_key]))
    if (cached := cache_folder() / "baselines" / f"{key}.safetensors").exists():
        network.load_state_dict(read_tensors(cached)[0])
        return
    optimizer, done = torch.optim.Adam(network.parameters(), fused=True), 0
    for chunk in simulate_in_chunks(game, hands, seed):
        features, classes = examples(chunk)
        batches = torch.randperm(len(classes)).split(settings.batch_size) if len(classes) else ()
        for number, batch in enumerate(batches):
            progress = (done + len(chunk) * number / len(batches)) / hands
            optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - progress)
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(features[batch]), classes[batch]).backward()
            optimizer.step()
        done += len(chunk)
    write_tensors(network.state_dict(), cached)
