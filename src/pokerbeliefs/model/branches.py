"""Tokens that branch off a sequence, the trunk, so that many continuations share one pass."""

import numpy as np
import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import CausalModel, point_batches, run_hooked, unembed


def branched(trunks: Tensor, tokens: Tensor, positions: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    """Padded `trunks` followed by `tokens`, and the stock model's options for reading them.

    A branch stands at its one of `positions` (batch, branches). It attends to itself, and to the
    trunk before that position.
    """
    along = torch.arange(trunks.shape[1], device=trunks.device).expand_as(trunks)
    positions = torch.cat([along, positions], dim=1)
    column = torch.arange(positions.shape[1], device=trunks.device)
    mask = _attention_mask(positions, column.expand_as(positions))
    return torch.cat([trunks, tokens], dim=1), {"attention_mask": mask, "position_ids": positions}


def mask_of_branches(positions: Tensor) -> Tensor:
    """The attention mask for rows that hold a trunk and then branches of any length.

    A branch begins wherever `positions` (batch, length) do not rise by one, so a row must give its
    later branches first.
    """
    column = torch.arange(positions.shape[1], device=positions.device)
    begins = positions != positions.roll(1, dims=1) + 1
    return _attention_mask(positions, (column * begins).cummax(dim=1).values)


def _attention_mask(positions: Tensor, first_columns: Tensor) -> Tensor:
    """(batch, 1, length, length). A token sees its branch so far, and the trunk before the fork."""
    column = torch.arange(positions.shape[1], device=positions.device)
    forks = positions - (column - first_columns)
    in_branch = (column >= first_columns[..., None]) & (column <= column[:, None])
    sees = (column < forks[..., None]) | in_branch
    return torch.where(sees, 0.0, torch.finfo(torch.float32).min)[:, None]


@torch.inference_mode()
def log_probabilities_after(model: CausalModel, points: ReadPoints, token: int) -> Array:
    """(rows, vocabulary): what would come next, had `token` followed each point."""
    result = np.empty((len(points.sequence_of_row), model.config.vocab_size), np.float32)
    for batch, rows, (sequences, of_row, at) in point_batches(model, points):
        branch = np.arange(len(rows)) - np.searchsorted(of_row, of_row)
        positions = np.zeros((len(batch), branch.max(initial=0) + 1), np.int64)
        positions[of_row, branch] = np.asarray(at) + 1
        parts = sequences.padded(), np.full_like(positions, token), positions
        tokens, options = branched(*(torch.as_tensor(p, device=model.device) for p in parts))
        final = run_hooked(model, tokens, None, None, **options)
        logits = unembed(model, final[of_row, branch - positions.shape[1]])
        result[rows] = logits.log_softmax(dim=-1).cpu().numpy()
    return result
