"""A TopK sparse autoencoder, stored as EleutherAI's sparsify stores its own."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.core.tensor_files import read_tensors, write_tensors
from pokerbeliefs.interpret.settings import AutoencoderFit

_FORMAT = "autoencoder/1"
_TENSOR_NAMES = ("encoder.weight", "encoder.bias", "W_dec", "b_dec")
_REVIVALS = (0.1, 0.2, 0.3, 0.4, 0.5)
"""At these shares of training, latents that have hardly fired since the last start afresh."""
_RARE = 0.01
"""Hardly: less than this part of the mean latent's firings."""


@dataclass(frozen=True)
class Autoencoder:
    encoder: Tensor
    """(latents, width)."""
    encoder_bias: Tensor
    decoder: Tensor
    """(latents, width) unit vectors."""
    decoder_bias: Tensor
    active: int

    @property
    def tensors(self) -> list[Tensor]:
        return [self.encoder, self.encoder_bias, self.decoder, self.decoder_bias]

    def encode(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The values and numbers (rows, active) of the largest latents."""
        scores = nn.functional.linear(features - self.decoder_bias, self.encoder, self.encoder_bias)
        values, numbers = scores.topk(self.active, sorted=False)
        return values.relu().float(), numbers

    def decode(self, values: Tensor, numbers: Tensor) -> Tensor:
        parts = nn.functional.embedding_bag(
            numbers, self.decoder, per_sample_weights=values, mode="sum"
        )
        return parts + self.decoder_bias

    def rebuild(self, features: Tensor) -> Tensor:
        return self.decode(*self.encode(features))

    def latents(self, features: Array) -> Array:
        """(rows, latents), mostly zeros."""
        values, numbers = self.encode(torch.as_tensor(features))
        return torch.zeros(len(features), len(self.encoder)).scatter_(1, numbers, values).numpy()


def fit_autoencoder(
    features: Array, settings: AutoencoderFit, device: torch.device | None = None
) -> Autoencoder:
    """Minimise the squared error on features (rows, width), which are scaled only for training."""
    mean, scale = features.mean(axis=0), float(np.sqrt(features.var(axis=0).sum())) or 1.0
    data = torch.as_tensor((features - mean) / scale, dtype=torch.float32, device=device)
    generator = torch.Generator().manual_seed(settings.seed)
    start = torch.randn(settings.latents, data.shape[1], generator=generator).to(data.device)
    start = nn.functional.normalize(start)
    zeros = data.new_zeros
    coder = Autoencoder(start.clone(), zeros(len(start)), start, zeros(len(mean)), settings.active)
    optimizer = torch.optim.Adam([part.requires_grad_() for part in coder.tensors], fused=True)
    firings, revivals = zeros(len(start)), {int(share * settings.steps) for share in _REVIVALS}

    for step in range(settings.steps):
        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - step / settings.steps)
        picks = torch.randint(len(data), (settings.batch_size,), generator=generator)
        batch = data[picks.to(data.device)]
        with mixed_precision(data.device):
            values, numbers = coder.encode(batch)
        errors = batch - coder.decode(values, numbers)
        optimizer.zero_grad()
        errors.square().sum(dim=1).mean().backward()
        optimizer.step()
        with torch.no_grad():
            firings.index_add_(0, numbers.flatten(), (values > 0).flatten().float())
            if step in revivals:
                _revive(coder, firings < _RARE * firings.mean(), errors)
                firings.zero_()
            coder.decoder.copy_(nn.functional.normalize(coder.decoder))

    encoder, bias, decoder, shift = (part.detach().cpu() for part in coder.tensors)
    return Autoencoder(
        encoder, scale * bias, decoder, scale * shift + torch.tensor(mean), coder.active
    )


def _revive(coder: Autoencoder, idle: Tensor, errors: Tensor) -> None:
    """Point idle latents at the largest errors of the batch."""
    latents = idle.nonzero()[: len(errors), 0]
    worst = errors.norm(dim=1).argsort(descending=True)[: len(latents)]
    coder.decoder[latents] = coder.encoder[latents] = nn.functional.normalize(errors[worst])
    coder.encoder_bias[latents] = 0


def save_autoencoder(coder: Autoencoder, folder: Path) -> None:
    latents, width = coder.encoder.shape
    config = {"d_in": width, "num_latents": latents, "k": coder.active, "activation": "topk"}
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / "cfg.json").write_text(json.dumps(config | {"pokerbeliefs_format": _FORMAT}))
        write_tensors(
            dict(zip(_TENSOR_NAMES, coder.tensors, strict=True)), draft / "sae.safetensors"
        )


def load_autoencoder(folder: Path) -> Autoencoder:
    config = json.loads((folder / "cfg.json").read_text())
    require_format(folder, config.get("pokerbeliefs_format", _FORMAT), _FORMAT)
    stored, _ = read_tensors(folder / "sae.safetensors")
    is_top_k = config.get("activation", "topk") == "topk" and "k" in config
    if not is_top_k or config.get("transcode") or not stored.keys() >= set(_TENSOR_NAMES):
        raise InputError(f"{folder} is not a TopK autoencoder in sparsify's format")
    encoder, bias, decoder, shift = (stored[name].float() for name in _TENSOR_NAMES)
    return Autoencoder(encoder, bias, decoder, shift, config["k"])
