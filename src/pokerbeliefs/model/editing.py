"""Running the model with its residual stream changed.

Edits stay in float32 on a GPU too, since bfloat16 would round small ones away.
"""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.branches import branched
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.stream import (
    CausalModel,
    batches_by_length,
    point_batches,
    run_hooked,
    unembed,
)
from pokerbeliefs.model.text_model import TextModel

EndEdit = tuple[int, Callable[[Tensor, Array], Tensor]]
"""A layer, and a function from the last tokens' stream (batch, width) and the numbers of their
sequences to the new stream."""


@torch.inference_mode()
def edit_ends(
    model: CausalModel, sequences: Sequences, edits: list[EndEdit], tokens: slice = slice(None)
) -> Array:
    """Log probabilities (1 + edits, sequences, tokens): as they are, then under each edit."""
    forks = 1 + len(edits)
    shape = forks, len(sequences), len(range(model.config.vocab_size)[tokens])
    result = np.empty(shape, np.float32)
    for batch in batches_by_length(model, sequences.lengths, forks):
        logs = edited_logits(model, sequences, batch, edits).log_softmax(dim=-1)
        result[:, batch] = logs[..., tokens].cpu().numpy()
    return result


def edited_logits(
    model: CausalModel, sequences: Sequences, batch: Array, edits: list[EndEdit]
) -> Tensor:
    """(1 + edits, batch, vocabulary) for the sequences with these numbers. Gradients reach edits.

    Nothing earlier depends on the last token. So each sequence runs once, with a branch that
    repeats that token for each edit.
    """

    def apply(layer: int, stream: Tensor) -> None:
        for fork, (edited_layer, edit) in enumerate(edits, start=-len(edits)):
            if edited_layer == layer:
                stream[:, fork] = edit(stream[:, fork], batch)

    forks, padded = 1 + len(edits), _padded(sequences[batch], model.device)
    ends = torch.as_tensor(sequences.lengths[batch, None] - 1, device=model.device)
    ends = ends.expand(-1, forks)
    tokens, options = branched(padded[:, :-1], padded.gather(1, ends), ends)
    if torch.is_grad_enabled() and not isinstance(model, TextModel):
        # No gradient comes back through the trunk, so it runs first, and without any.
        # Its argument has two names within transformers 5.
        is_new = "cache" in signature(model.base_model.forward).parameters
        given: dict[str, Any] = {"cache" if is_new else "past_key_values": DynamicCache()}
        with torch.no_grad():
            run_hooked(model, padded[:, :-1], None, **given)
        tokens, mask = tokens[:, -forks:], options["attention_mask"][:, :, -forks:]
        options = {"attention_mask": mask, "position_ids": ends} | given
    final = run_hooked(model, tokens, apply, None, **options)[:, -forks:]
    return unembed(model, final).swapaxes(0, 1)


@torch.inference_mode()
def read_shifted(
    model: CausalModel, points: ReadPoints, layer: int, positions: Array, shifts: Array
) -> Array:
    """Log probabilities (rows, vocabulary) with one token of each sequence shifted.

    `positions` is (sequences,) and `shifts` (sequences, width).
    """
    result = np.empty((len(points.sequence_of_row), model.config.vocab_size), np.float32)

    def shift(batch: Array, at: int, stream: Tensor) -> None:
        if at == layer:
            moves = torch.as_tensor(shifts[batch], dtype=stream.dtype, device=stream.device)
            stream[np.arange(len(batch)), positions[batch]] += moves

    for batch, rows, part in point_batches(model, points):
        final = run_hooked(model, _padded(part.sequences, model.device), partial(shift, batch))
        result[rows] = _log_probabilities(model, final[part.sequence_of_row, part.positions])
    return result


def unedited_ends(model: CausalModel, sequences: Sequences) -> Array:
    """Log probabilities (sequences, vocabulary) to compare edits with, rounded as theirs are."""
    nowhere = np.zeros(len(sequences), int)
    return read_shifted(model, ReadPoints.at_ends(sequences), 0, nowhere, 0.0 * nowhere[:, None])


@torch.inference_mode()
def patch(model: CausalModel, sequences: Sequences, donors: Sequences, masks: Array) -> Array:
    """Log probabilities (layers + 1, masks, sequences, vocabulary) after each sequence's end.

    One layer at a time takes the donor's stream at the tokens of one of `masks` (masks, tokens),
    which follow `sequences.tokens`. A donor is as long as its sequence.
    """
    layers, device = model.config.num_hidden_layers + 1, model.device
    result = np.empty((layers, len(masks), len(sequences), model.config.vocab_size), np.float32)
    donated: dict[int, Tensor] = {}

    def take(layer: int, where: Tensor, at: int, stream: Tensor) -> Tensor | None:
        return torch.where(where[..., None], donated[at], stream) if at == layer else None

    for batch in batches_by_length(model, sequences.lengths):
        tokens, ends = _padded(sequences[batch], device), sequences.lengths[batch] - 1
        run_hooked(model, _padded(donors[batch], device), donated.__setitem__)
        for index, mask in enumerate(masks):
            where = _padded(Sequences(mask, sequences.offsets)[batch], device).bool()
            for layer in range(layers):
                final = run_hooked(model, tokens, partial(take, layer, where))
                at_ends = final[np.arange(len(batch)), ends]
                result[layer, index, batch] = _log_probabilities(model, at_ends)
    return result


@torch.inference_mode()
def patch_every_layer(
    model: CausalModel, sequences: Sequences, donors: Sequences, mask: Array
) -> Array:
    """Log probabilities (sequences, vocabulary) as in `patch`, with all layers patched at once."""
    result = np.empty((len(sequences), model.config.vocab_size), np.float32)
    donated: dict[int, Tensor] = {}

    def take(where: Tensor, layer: int, stream: Tensor) -> Tensor:
        return torch.where(where[..., None], donated[layer], stream)

    for batch in batches_by_length(model, sequences.lengths):
        run_hooked(model, _padded(donors[batch], model.device), donated.__setitem__)
        where = _padded(Sequences(mask, sequences.offsets)[batch], model.device).bool()
        final = run_hooked(model, _padded(sequences[batch], model.device), partial(take, where))
        at_ends = final[np.arange(len(batch)), sequences.lengths[batch] - 1]
        result[batch] = _log_probabilities(model, at_ends)
    return result


def _padded(sequences: Sequences, device: torch.device) -> Tensor:
    return torch.as_tensor(sequences.padded(), device=device)


def _log_probabilities(model: CausalModel, final: Tensor) -> Array:
    return unembed(model, final).log_softmax(dim=-1).cpu().numpy()
