"""The logit lens and the tuned lens: what each layer would predict, were it the last."""

import numpy as np
import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.interpret.settings import Descent
from pokerbeliefs.model.anatomy import final_norm
from pokerbeliefs.model.stream import CausalModel, unembed
from pokerbeliefs.probes.descent import Schedule, best_along_descent
from pokerbeliefs.probes.probes import Affine
from pokerbeliefs.probes.whitening import whitening


def logit_lens(model: CausalModel) -> Affine:
    """A lens translates each layer into the last one's terms. This one leaves it as it is."""
    layers, width = model.config.num_hidden_layers + 1, model.config.hidden_size
    return Affine(torch.eye(width).repeat(layers, 1, 1), torch.zeros(layers, 1, width))


@torch.no_grad()
def look_through(model: CausalModel, lens: Affine, layers: Array) -> Array:
    """Log probabilities (layers, rows, vocabulary) from activations (layers, rows, width)."""
    return _unembed(model, lens(torch.as_tensor(layers)).to(model.device)).cpu().numpy()


def fit_lens(
    model: CausalModel, layers: Array, outputs: Array, splits: Array, settings: Descent
) -> Affine:
    """The translators whose predictions have the least KL from `outputs` (rows, vocabulary).

    Each starts as the logit lens, and keeps the step that did best on validation rows.
    """
    stream, wanted = (torch.as_tensor(part, device=model.device) for part in (layers, outputs))
    fit, validation = (np.flatnonzero(splits == split) for split in ("fit", "validation"))
    whiten = whitening(stream[:, fit])
    # The final LayerNorm ignores scale, so each layer's steps are in proportion to its own.
    scale = stream[:, fit].std(dim=(1, 2), keepdim=True)
    white = whiten(stream)

    def losses(parameters: list[Tensor], rows: Array) -> Tensor:
        with mixed_precision(model.device):
            translated = stream[:, rows] + scale * Affine(*parameters)(white[:, rows])
        terms = wanted[rows].exp() * (wanted[rows] - _unembed(model, translated))
        return terms.sum(dim=2).mean(dim=1)

    identity = Affine(*(part.to(model.device) for part in logit_lens(model)))
    schedule = Schedule(settings.steps, settings.batch_size, settings.learning_rate, settings.seed)
    weight, bias = best_along_descent(
        [torch.zeros_like(part) for part in identity],
        lambda parameters, picks: losses(parameters, fit[picks.cpu()]),
        lambda parameters: losses(parameters, validation),
        len(fit),
        schedule,
    )
    change = Affine(scale * weight, scale * bias).after(whiten)
    return Affine((identity.weight + change.weight).cpu(), change.bias.cpu())


def tuned_lens(
    model: CausalModel, layers: Array, outputs: Array, splits: Array, settings: Descent
) -> Affine:
    """`fit_lens` on the model's own layers, of which the last needs no translating."""
    lens = fit_lens(model, layers, outputs, splits, settings)
    for fitted, plain in zip(lens, logit_lens(model), strict=True):
        fitted[-1] = plain[-1]
    return lens


def _unembed(model: CausalModel, stream: Tensor) -> Tensor:
    return unembed(model, final_norm(model)(stream.float())).log_softmax(dim=-1)
