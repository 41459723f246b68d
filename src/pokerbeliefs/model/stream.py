"""Reading the residual stream.

Layer 0 is the embedding and layer k the output of block k. Unlike the last of transformers'
`hidden_states`, the last layer here has not passed the final LayerNorm.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array, offsets_of, spans
from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.sequences import ReadPoints

# Small batches stay in a CPU's cache; a GPU needs large ones.
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 4096, 65536

Hook = Callable[[int, Tensor], Tensor | None]
"""Called with each layer's number and its stream (batch, length, width), which it may replace."""
Taps = Sequence[nn.Module] | None
"""Modules whose outputs are read in place of the layers."""


class Activations(NamedTuple):
    rows: Array
    """(batch,) which rows these are."""
    layers: Array
    """(layers + 1, batch, width)."""
    log_probabilities: Array
    """(batch, vocabulary) of the token after the position, or after the end of a pooled row."""


def layer_modules(model: GPT2LMHeadModel) -> list[nn.Module]:
    """The module that writes each layer."""
    return [model.transformer.drop, *model.transformer.h]


def neuron_module(model: GPT2LMHeadModel, layer: int) -> nn.Module:
    """The tap for the MLP neurons of the block that writes a layer."""
    return model.transformer.h[layer - 1].mlp.act


def run_hooked(
    model: GPT2LMHeadModel, tokens: Tensor, hook: Hook, taps: Taps = None, **options: Any
) -> Tensor:
    """The last layer's stream after the final LayerNorm, with `hook` called on the way."""
    with ExitStack() as stack:
        for layer, module in enumerate(taps or layer_modules(model)):
            stack.enter_context(
                module.register_forward_hook(lambda _m, _i, stream, at=layer: hook(at, stream))
            )
        embedded = model.transformer.wte(tokens)
        outputs = model.transformer(inputs_embeds=embedded, use_cache=False, **options)
    return outputs.last_hidden_state


def batches_by_length(model: GPT2LMHeadModel, lengths: Array, extra: int = 0) -> Iterator[Array]:
    """Numbers of sequences of like length. Each will be run with `extra` more tokens."""
    if lengths.max(initial=0) > model.config.n_positions:
        raise InputError(f"{lengths.max()} tokens do not fit the model's context")
    tokens = _CPU_BATCH_TOKENS if model.device.type == "cpu" else _GPU_BATCH_TOKENS
    pending = np.argsort(-lengths, kind="stable")
    while len(pending):
        size = max(tokens // (lengths[pending[0]] + extra), 1)
        yield pending[:size]
        pending = pending[size:]


def point_batches(
    model: GPT2LMHeadModel, points: ReadPoints
) -> Iterator[tuple[Array, Array, ReadPoints]]:
    """For each batch: its sequences' numbers, its rows' numbers, and the points of those alone."""
    by_sequence = np.argsort(points.sequence_of_row, kind="stable")
    row_counts = np.bincount(points.sequence_of_row, minlength=len(points.sequences))
    row_starts = offsets_of(row_counts)
    for batch in batches_by_length(model, points.sequences.lengths):
        rows = by_sequence[spans(row_starts[batch], row_counts[batch])]
        within = np.repeat(np.arange(len(batch)), row_counts[batch])
        positions = None if points.positions is None else points.positions[rows]
        yield batch, rows, ReadPoints(points.sequences[batch], within, positions)


def read_stream(
    model: GPT2LMHeadModel, points: ReadPoints, taps: Taps = None
) -> Iterator[Activations]:
    """Every row once, in batches of like length."""
    for _, rows, part in point_batches(model, points):
        yield Activations(rows, *_read_batch(model, part, taps))


def read_all(model: GPT2LMHeadModel, points: ReadPoints, taps: Taps = None) -> Activations:
    """Every row in order, in memory."""
    count, config = len(points.sequence_of_row), model.config
    layers = np.empty((config.n_layer + 1, 0, config.n_embd), np.float32)
    log_probabilities = np.empty((count, config.vocab_size), np.float32)
    for part in read_stream(model, points, taps):
        if not layers.size:
            layers = np.empty((len(part.layers), count, part.layers.shape[2]), np.float32)
        layers[:, part.rows], log_probabilities[part.rows] = part.layers, part.log_probabilities
    return Activations(np.arange(count), layers, log_probabilities)


def activations(model: GPT2LMHeadModel, points: ReadPoints, taps: Taps = None) -> Array:
    """(layers + 1, rows, width), in memory."""
    return read_all(model, points, taps).layers


def next_token_log_probabilities(model: GPT2LMHeadModel, points: ReadPoints) -> Array:
    """(rows, vocabulary)."""
    return read_all(model, points, [model.transformer.ln_f]).log_probabilities


def write_activations(model: GPT2LMHeadModel, points: ReadPoints, folder: Path) -> Array:
    """Stream `layer_00.npy` onward, each (rows, width), into a folder. Gives log probabilities."""
    folder.mkdir(parents=True, exist_ok=True)
    rows, config = len(points.sequence_of_row), model.config
    next_token = np.empty((rows, config.vocab_size), np.float32)
    layers = [
        _new_npy(folder / f"layer_{layer:02d}.npy", (rows, config.n_embd))
        for layer in range(config.n_layer + 1)
    ]
    for batch in read_stream(model, points):
        next_token[batch.rows] = batch.log_probabilities
        for stored, layer in zip(layers, batch.layers, strict=True):
            stored[batch.rows] = layer
    for stored in layers:
        stored.flush()
    return next_token


def _new_npy(path: Path, shape: tuple[int, int]) -> np.memmap:
    # Writing the zeros claims the space now. A mapped file meets a full disk with a bare SIGBUS.
    with path.open("wb") as file:
        np.save(file, np.broadcast_to(np.float32(0), shape))
    return np.load(path, mmap_mode="r+")


@torch.inference_mode()
def _read_batch(model: GPT2LMHeadModel, points: ReadPoints, taps: Taps) -> tuple[Array, Array]:
    tokens, lengths, sequence = (
        torch.as_tensor(part, device=model.device)
        for part in (points.sequences.padded(), points.sequences.lengths, points.sequence_of_row)
    )
    pooled = points.positions is None
    last = lengths[sequence] - 1 if pooled else torch.as_tensor(points.positions).to(model.device)
    place = torch.arange(tokens.shape[1], device=model.device)
    shares = ((place > 0) & (place < lengths[:, None])) / (lengths[:, None] - 1)
    layers = []

    def keep(_layer: int, stream: Tensor) -> None:
        # A product of matrices would be rounded to bfloat16 on a GPU.
        means = (shares[..., None] * stream).sum(dim=1) if pooled else None
        layers.append(stream[sequence, last].float() if means is None else means[sequence])

    with mixed_precision(model.device):
        final = run_hooked(model, tokens, keep, taps)
    log_probabilities = model.lm_head(final[sequence, last].float()).log_softmax(dim=-1)
    return torch.stack(layers).cpu().numpy(), log_probabilities.cpu().numpy()
