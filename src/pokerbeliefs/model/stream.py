"""Reading the residual stream.

Layer 0 is the embedding and layer k the output of block k. Unlike the last of transformers'
`hidden_states`, the last layer here has not passed the final norm.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from pokerbeliefs.core.arrays import Array, offsets_of, spans
from pokerbeliefs.core.devices import mixed_precision
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.anatomy import blocks, final_norm, logits_of, mlp_output
from pokerbeliefs.model.cpu_kernels import has_quick_kernels, quick_kernels
from pokerbeliefs.model.prefix_tree import PrefixTree, prefix_trees
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.settings import ARCHITECTURES
from pokerbeliefs.model.text_model import TextModel
from pokerbeliefs.model.vocabulary import BETTING, TOKENS
from pokerbeliefs.poker.events import BETTING_KINDS

# Small batches stay in a CPU's cache; a GPU needs large ones.
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 4096, 65536

type CausalModel = PreTrainedModel | TextModel
"""Either takes the game's tokens, and predicts over them."""
Hook = Callable[[int, Tensor], Tensor | None]
"""Called with each layer's number and its stream (batch, length, width), which it may replace."""


class InputOf(NamedTuple):
    module: nn.Module


Tap = nn.Module | InputOf
"""A module's output, or its input."""
Taps = Sequence[Tap] | None
"""What is read in place of the layers."""


class Activations(NamedTuple):
    rows: Array
    """(batch,) which rows these are."""
    layers: Array
    """(layers + 1, batch, width)."""
    log_probabilities: Array
    """(batch, vocabulary) of the token after the position, or after the end of a pooled row."""


def layer_taps(model: CausalModel) -> list[Tap]:
    return [InputOf(blocks(model)[0]), *blocks(model)]


def neuron_tap(model: CausalModel, layer: int) -> Tap:
    """For the MLP neurons of the block that writes a layer."""
    return InputOf(mlp_output(blocks(model)[layer - 1]))


def chosen_layers(model: CausalModel, layers: Iterable[int] | None) -> list[int]:
    """In order. By default, all of them."""
    every = range(model.config.num_hidden_layers + 1)
    if strangers := set(chosen := sorted(set(layers or every))) - set(every):
        raise InputError(f"the model has no layer {min(strangers)}: they go from 0 to {every[-1]}")
    return chosen


def run_hooked(
    model: CausalModel, tokens: Tensor, hook: Hook | None, taps: Taps = None, **options: Any
) -> Tensor:
    """What `unembed` takes at each token: the last layer after the final norm."""
    taps = [] if hook is None else taps or layer_taps(model)
    if isinstance(model, TextModel):
        spelling = model.spell(tokens, options.get("attention_mask"))
        at_tokens = hook and (lambda layer, stream: spelling.edited(stream, partial(hook, layer)))
        final = _run(model.language_model, spelling.pieces, at_tokens, taps, spelling.options())
        return model.final_at_tokens(final, spelling)
    # The toy processes have fewer tokens than the game.
    if not int(tokens.max()) < model.config.vocab_size <= len(TOKENS):
        raise InputError(
            f"the model has another vocabulary than the game's {len(TOKENS)} tokens. Open a"
            " language model with pokerbeliefs.load_model, and it will read hands as text"
        )
    return _run(model, tokens, hook, taps, options)


def unembed(model: CausalModel, final: Tensor) -> Tensor:
    """Logits over the game's tokens."""
    return model.logits(final) if isinstance(model, TextModel) else logits_of(model, final)


@torch.no_grad()
def betting_readers(model: CausalModel) -> Tensor:
    """(3, width): the directions of the last layer that the betting actions' logits read."""
    if isinstance(model, TextModel):
        head = model.language_model.get_output_embeddings()
        rows = head.weight[model.first_pieces[:BETTING_KINDS]]
    else:
        rows = model.get_output_embeddings().weight[BETTING]
    if not isinstance(norm := final_norm(model), nn.LayerNorm):
        return rows * norm(torch.ones_like(rows[0]))  # An RMSNorm turns ones into its gains.
    readers = rows * norm.weight
    return readers - readers.mean(dim=1, keepdim=True)


def _run(
    model: PreTrainedModel, ids: Tensor, hook: Any, taps: Sequence[Tap], options: dict[str, Any]
) -> Tensor:
    def first_of(layer: int, values: Tensor | tuple[Tensor, ...]) -> Any:
        if isinstance(values, Tensor):
            return hook(layer, values)
        return None if (new := hook(layer, values[0])) is None else (new, *values[1:])

    with ExitStack() as hooks:
        for layer, tap in enumerate(taps):
            register = (
                tap.module.register_forward_pre_hook
                if isinstance(tap, InputOf)
                else tap.register_forward_hook
            )
            hooks.enter_context(register(lambda *given, at=layer: first_of(at, given[-1])))
        hooks.enter_context(quick_kernels(model.device, options.pop("tree", None)))
        embedded = model.get_input_embeddings()(ids)
        return model.base_model(
            inputs_embeds=embedded, use_cache=False, **options
        ).last_hidden_state


def batches_by_length(model: CausalModel, lengths: Array, extra: int = 0) -> Iterator[Array]:
    """Numbers of sequences of like length. Each will be run with `extra` more tokens."""
    _require_within_context(model, lengths)
    tokens = _CPU_BATCH_TOKENS if model.device.type == "cpu" else _GPU_BATCH_TOKENS
    pending = np.argsort(-lengths, kind="stable")
    while len(pending):
        size = max(tokens // (lengths[pending[0]] + extra), 1)
        yield pending[:size]
        pending = pending[size:]


def _require_within_context(model: CausalModel, lengths: Array) -> None:
    if lengths.max(initial=0) > model.config.max_position_embeddings:
        raise InputError(f"{lengths.max()} tokens do not fit the model's context")


def point_batches(
    model: CausalModel, points: ReadPoints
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


def read_stream(model: CausalModel, points: ReadPoints, taps: Taps = None) -> Iterator[Activations]:
    """Every row once, in batches."""
    if points.positions is not None and len(points.sequences) > 1 and _reads_trees(model):
        _require_within_context(model, points.sequences.lengths)
        for tree in prefix_trees(points, _CPU_BATCH_TOKENS):
            yield Activations(tree.rows, *_read_tree(model, tree, taps))
        return
    for _, rows, part in point_batches(model, points):
        yield Activations(rows, *_read_batch(model, part, taps))


def read_all(model: CausalModel, points: ReadPoints, taps: Taps = None) -> Activations:
    """Every row in order, in memory."""
    count, config = len(points.sequence_of_row), model.config
    layers = np.empty((config.num_hidden_layers + 1, 0, config.hidden_size), np.float32)
    log_probabilities = np.empty((count, config.vocab_size), np.float32)
    for part in read_stream(model, points, taps):
        if not layers.size:
            layers = np.empty((len(part.layers), count, part.layers.shape[2]), np.float32)
        layers[:, part.rows], log_probabilities[part.rows] = part.layers, part.log_probabilities
    return Activations(np.arange(count), layers, log_probabilities)


def activations(model: CausalModel, points: ReadPoints, taps: Taps = None) -> Array:
    """(layers + 1, rows, width), in memory."""
    return read_all(model, points, taps).layers


def next_token_log_probabilities(model: CausalModel, points: ReadPoints) -> Array:
    """(rows, vocabulary)."""
    return read_all(model, points, [final_norm(model)]).log_probabilities


@torch.inference_mode()
def _read_batch(model: CausalModel, points: ReadPoints, taps: Taps) -> tuple[Array, Array]:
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
    log_probabilities = unembed(model, final[sequence, last].float()).log_softmax(dim=-1)
    return torch.stack(layers).cpu().numpy(), log_probabilities.cpu().numpy()


def _reads_trees(model: CausalModel) -> bool:
    """Other architectures may have windows or biases, which attention along a tree would miss."""
    with mixed_precision(model.device):
        is_quick = has_quick_kernels(model.device)
    return (
        is_quick
        and not isinstance(model, TextModel)
        and model.config.model_type in ARCHITECTURES
        and model.config._attn_implementation == "sdpa"
        and model.dtype == torch.float32
        and not model.training
    )


@torch.inference_mode()
def _read_tree(model: CausalModel, tree: PrefixTree, taps: Taps) -> tuple[Array, Array]:
    tokens, positions = (torch.as_tensor(part)[None] for part in (tree.tokens, tree.positions))
    nodes, layers = torch.as_tensor(tree.nodes), []
    final = run_hooked(
        model,
        tokens,
        lambda _layer, stream: layers.append(stream[0].index_select(0, nodes)),
        taps,
        tree=tree.positions,
        position_ids=positions,
        attention_mask=torch.zeros(1, 1, 1, 1),  # Given none, transformers would build one.
    )
    return torch.stack(layers).numpy(), unembed(model, final[0, nodes]).log_softmax(dim=-1).numpy()
