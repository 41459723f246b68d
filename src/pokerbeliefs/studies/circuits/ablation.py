"""Running a GPT-2 with some of its attention heads and MLPs ablated.

An ablated unit writes its mean output for the present token, at every position. So it still says
which token it is at, and nothing else of the hand. All of this stays in float32, as edits do.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import point_batches, run_hooked
from pokerbeliefs.model.vocabulary import BETTING

Change = Callable[[int, Tensor, Tensor], Tensor]
"""From a block's number, the tokens and its units' outputs (batch, length, width) to new ones."""


class Unit(NamedTuple):
    layer: int
    """The layer that its block writes, from 1."""
    head: int | None
    """From 0. None for the block's MLP."""


def units_of(model: GPT2LMHeadModel) -> list[Unit]:
    heads = [*range(model.config.n_head), None]
    return [Unit(block + 1, head) for block in range(model.config.n_layer) for head in heads]


class Ablator:
    """Takes the means from all the tokens of `examples`."""

    def __init__(self, model: GPT2LMHeadModel, examples: ReadPoints) -> None:
        self.model, config = model, model.config
        shape = 2, config.n_layer, config.vocab_size, config.n_embd
        self._means = torch.zeros(shape, device=model.device)

        def add_up(kind: int, block: int, tokens: Tensor, outputs: Tensor) -> Tensor:
            self._means[kind, block].index_add_(0, tokens.flatten(), outputs.flatten(0, 1))
            return outputs

        self._run(examples, partial(add_up, 0), partial(add_up, 1))
        counts = np.bincount(examples.sequences.tokens, minlength=config.vocab_size)
        self._means /= torch.as_tensor(np.maximum(counts, 1), device=model.device)[:, None]

    def predict(self, points: ReadPoints, ablated: set[Unit]) -> Array:
        """Log probabilities (rows, BETTING_KINDS) without those units."""
        config = self.model.config
        is_ablated = np.zeros((2, config.n_layer, config.n_head, 1), bool)
        for layer, head in ablated:
            is_ablated[(1, layer - 1) if head is None else (0, layer - 1, head)] = True
        by_column = is_ablated.repeat(config.n_embd // config.n_head, axis=3)
        masks = torch.as_tensor(by_column, device=self.model.device).flatten(2)

        def ablate(kind: int, block: int, tokens: Tensor, outputs: Tensor) -> Tensor:
            if not is_ablated[kind, block].any():
                return outputs
            return torch.where(masks[kind, block], self._means[kind, block][tokens], outputs)

        return self._run(points, partial(ablate, 0), partial(ablate, 1))

    @torch.no_grad()
    def _run(self, points: ReadPoints, at_heads: Change, at_mlp: Change) -> Array:
        result = np.empty((len(points.sequence_of_row), BETTING.stop - BETTING.start), np.float32)
        for _, rows, part in point_batches(self.model, points):
            tokens = torch.as_tensor(part.sequences.padded(), device=self.model.device)
            with ExitStack() as hooks:
                for number, block in enumerate(self.model.transformer.h):
                    heads, mlp = (partial(change, number, tokens) for change in (at_heads, at_mlp))
                    # The heads' outputs lie side by side where they enter their projection.
                    hooks.enter_context(
                        block.attn.c_proj.register_forward_pre_hook(
                            lambda _m, inputs, change=heads: change(inputs[0])
                        )
                    )
                    hooks.enter_context(
                        block.mlp.register_forward_hook(
                            lambda _m, _i, output, change=mlp: change(output)
                        )
                    )
                final = run_hooked(self.model, tokens, None)
            logits = self.model.lm_head(final[part.sequence_of_row, part.positions])
            result[rows] = logits.log_softmax(dim=1)[:, BETTING].cpu().numpy()
        return result


def attention_at(
    model: GPT2LMHeadModel, points: ReadPoints
) -> Iterator[tuple[Array, Array, Array]]:
    """By batch: the rows' numbers, their tokens, and attention (rows, layers, heads, length)."""
    usual = model.config._attn_implementation
    model.set_attn_implementation("eager")  # No other kind gives its weights.
    try:
        for _, rows, part in point_batches(model, points):
            tokens = part.sequences.padded()
            with torch.no_grad():
                embedded = model.transformer.wte(torch.as_tensor(tokens, device=model.device))
                by_layer = model.transformer(
                    inputs_embeds=embedded, output_attentions=True
                ).attentions
            weights = [
                layer.cpu().numpy()[part.sequence_of_row, :, part.positions] for layer in by_layer
            ]
            yield rows, tokens[part.sequence_of_row], np.stack(weights, axis=1)
    finally:
        model.set_attn_implementation(usual)
