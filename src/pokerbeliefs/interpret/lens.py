"""The logit lens and the tuned lens: what each layer would predict, were it the last."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from transformers import GPT2LMHeadModel

from pokerbeliefs.beliefs.summaries import random_viewers
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.chances import kl_divergence, log_probabilities
from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import Row
from pokerbeliefs.interpret.settings import LensSettings
from pokerbeliefs.model.moves import reading_at_decisions
from pokerbeliefs.model.residual import Reading, activations, read_all
from pokerbeliefs.poker.table import STREETS
from pokerbeliefs.probes.betting import Betting
from pokerbeliefs.probes.descent import Schedule, best_along_descent
from pokerbeliefs.probes.probes import Affine
from pokerbeliefs.probes.whitening import whitening


def logit_lens(model: GPT2LMHeadModel) -> Affine:
    """A lens translates each layer into the last one's terms. This one leaves it as it is."""
    layers, width = model.config.n_layer + 1, model.config.n_embd
    return Affine(torch.eye(width).repeat(layers, 1, 1), torch.zeros(layers, 1, width))


@torch.no_grad()
def look_through(model: GPT2LMHeadModel, lens: Affine, layers: Array) -> Array:
    """Log probabilities (layers, rows, vocabulary) from activations (layers, rows, width)."""
    return _unembed(model, lens(torch.as_tensor(layers)).to(model.device)).cpu().numpy()


def fit_lens(
    model: GPT2LMHeadModel, layers: Array, outputs: Array, splits: Array, settings: LensSettings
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
    model: GPT2LMHeadModel, layers: Array, outputs: Array, splits: Array, settings: LensSettings
) -> Affine:
    """`fit_lens` on the model's own layers, of which the last needs no translating."""
    lens = fit_lens(model, layers, outputs, splits, settings)
    for fitted, plain in zip(lens, logit_lens(model), strict=True):
        fitted[-1] = plain[-1]
    return lens


def viewed_decisions(betting: Betting, seed: int) -> Reading:
    """Every decision's seat token, with each hand seen from one random seat."""
    viewers = random_viewers(betting.hands.players, seed)[betting.decisions["hand"]]
    return reading_at_decisions(betting.encoding, betting.decisions, viewers)


def compare_lenses(
    model: GPT2LMHeadModel, untrained: GPT2LMHeadModel, betting: Betting, settings: LensSettings
) -> tuple[list[Row], Affine]:
    """Rows of metrics, and the tuned lens.

    The controls are a tuned lens from the untrained model's layers to the trained one's output,
    and that output's mean.
    """
    reading, test = viewed_decisions(betting, settings.seed), betting.splits == "test"
    _, layers, outputs = read_all(model, reading)
    blank = activations(untrained, reading)
    tuned = tuned_lens(model, layers, outputs, betting.splits, settings)
    control = fit_lens(model, blank, outputs, betting.splits, settings)
    mean = log_probabilities(np.exp(outputs[betting.splits == "fit"]).mean(axis=0))
    seen = {
        "tuned_lens": look_through(model, tuned, layers[:, test]),
        "logit_lens": look_through(model, logit_lens(model), layers[:, test]),
        "untrained": look_through(model, control, blank[:, test]),
        "majority": np.broadcast_to(mean, (1, *outputs[test].shape)),
    }
    return list(_lens_rows(seen, np.exp(outputs[test]), betting.decisions[test])), tuned


def _lens_rows(seen: dict[str, Array], output: Array, decisions: Array) -> Iterator[Row]:
    measures = {}
    for name, logs in seen.items():
        measures[name, "kl"] = kl_divergence(output, logs)
        measures[name, "confidence"] = np.exp(logs.max(axis=2))
    for name in ("logit_lens", "untrained"):
        measures[name, "kl_gain"] = measures[name, "kl"] - measures["tuned_lens", "kl"]

    streets = {STREETS[k]: decisions["street"] == k for k in np.unique(decisions["street"])}
    for variant, mask in ({"all": np.ones(len(decisions), bool)} | streets).items():
        bootstrap = Bootstrap(decisions["hand"][mask])
        for (features, metric), values in measures.items():
            for layer, draws in enumerate(bootstrap.means(values[:, mask].T).T):
                names = {"variant": variant, "features": features, "metric": metric}
                yield (
                    names
                    | {"layer": layer if len(values) > 1 else None}
                    | bootstrap.estimate(draws)
                )


def _unembed(model: GPT2LMHeadModel, stream: Tensor) -> Tensor:
    return model.lm_head(model.transformer.ln_f(stream.float())).log_softmax(dim=-1)
