"""A language model, made to read the game's tokens as text.

Its own tokenizer cuts the text into *pieces*. A token is read, and edited, at the piece that holds
its last character. The chance of an action is that of all the pieces of its word.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.anatomy import logits_of
from pokerbeliefs.model.vocabulary import (
    ACTION_NAMES,
    BOS,
    FIRST_ACTION,
    FIRST_SEAT,
    PAD,
    TOKENS,
    to_words,
)

_ACTIONS = slice(FIRST_ACTION, FIRST_ACTION + len(ACTION_NAMES))
_NEVER = -1e4
"""A log probability that gives a chance of zero, but keeps a KL divergence finite."""
_LOGITS_AT_ONCE = 2**25


class Spelling(NamedTuple):
    """A batch of tokens as pieces. After the text, each seat token has a branch for each action."""

    pieces: Tensor
    sees: Tensor
    """(batch, pieces, pieces) whether the first attends to the second."""
    ends: Tensor
    """(batch, tokens) each token's last piece."""
    continuations: Tensor
    """(n, 5): a row, a token, an action, a piece of its word, and the id that should follow."""

    def options(self) -> dict[str, Tensor]:
        mask = torch.where(self.sees, 0.0, torch.finfo(torch.float32).min)[:, None]
        return {"attention_mask": mask, "position_ids": self.sees.sum(dim=2) - 1}

    def at_tokens(self, stream: Tensor) -> Tensor:
        return stream[self._rows(), self.ends]

    def edited(self, stream: Tensor, edit: Callable[[Tensor], Tensor | None]) -> Tensor:
        """The stream of pieces, after an edit that sees only that of tokens."""
        before = self.at_tokens(stream)
        after = edit(in_place := before.clone())
        # Changes are added, since tokens that share a piece would overwrite each other's.
        change = (in_place if after is None else after) - before
        return stream.index_put((self._rows(), self.ends), change, accumulate=True)

    def _rows(self) -> Tensor:
        return torch.arange(len(self.ends), device=self.ends.device)[:, None]


class TextModel(nn.Module):
    """It predicts only the four actions. The chance of all other text stands at `<PAD>`."""

    def __init__(self, language_model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
        super().__init__()
        self.language_model, self.tokenizer = language_model, tokenizer
        shape = ("num_hidden_layers", "hidden_size", "max_position_embeddings")
        sizes = {name: getattr(language_model.config, name) for name in shape}
        self.config = SimpleNamespace(**sizes, vocab_size=len(TOKENS))
        self._start = [i for i in tokenizer("p1")["input_ids"][:1] if i == tokenizer.bos_token_id]
        self._require_every_word()
        seat = len(self._cut([BOS, FIRST_SEAT])[0])
        actions = range(_ACTIONS.start, _ACTIONS.stop)
        self._action_pieces = [self._cut([BOS, FIRST_SEAT, word])[0][seat:] for word in actions]

    @property
    def device(self) -> torch.device:
        return self.language_model.device

    @property
    def base_model(self) -> nn.Module:
        return self.language_model.base_model

    @property
    def first_pieces(self) -> list[int]:
        """Of each action's word."""
        return [pieces[0] for pieces in self._action_pieces]

    def spell(self, tokens: Tensor, attention_mask: Tensor | None = None) -> Spelling:
        """`attention_mask` (batch, 1, tokens, tokens) is 0 where a token attends."""
        rows = tokens.cpu().numpy()
        causal = np.tri(rows.shape[1], dtype=bool)[None].repeat(len(rows), axis=0)
        masks = causal if attention_mask is None else attention_mask[:, 0].cpu().numpy() == 0
        spelled = [self._spell_one(*each) for each in zip(rows, masks, strict=True)]
        longest = max(len(pieces) for pieces, *_ in spelled)
        pieces = np.zeros((len(rows), longest), np.int64)
        sees = np.eye(longest, dtype=bool)[None].repeat(len(rows), axis=0)
        ends, continuations = [], []
        for row, (own, own_sees, own_ends, steps) in enumerate(spelled):
            pieces[row, : len(own)], sees[row, : len(own), : len(own)] = own, own_sees
            ends.append(own_ends)
            continuations += [(row, *step) for step in steps]
        if (needed := sees.sum(axis=2).max()) > self.config.max_position_embeddings:
            raise InputError(f"a hand takes {needed} pieces of text, which do not fit the context")
        parts = pieces, sees, np.array(ends), np.array(continuations, np.int64).reshape(-1, 5)
        return Spelling(*(torch.as_tensor(part, device=self.device) for part in parts))

    def final_at_tokens(self, final: Tensor, spelling: Spelling) -> Tensor:
        """(batch, tokens, width + 4). The last four are each word's log chance once it is begun."""
        row, token, action, piece, following = spelling.continuations.T
        logs = self._log_chances(final[row, piece].float(), following[:, None])[:, 0]
        endings = logs.new_zeros(*spelling.ends.shape, len(ACTION_NAMES))
        endings = endings.index_put((row, token, action), logs, accumulate=True)
        return torch.cat([spelling.at_tokens(final).float(), endings], dim=-1)

    def logits(self, final: Tensor) -> Tensor:
        """Over the game's tokens. From a bare stream, as in a lens, only first pieces count."""
        stream, endings = final.flatten(0, -2).tensor_split([self.config.hidden_size], dim=1)
        first = torch.as_tensor(self.first_pieces, device=final.device).expand(len(stream), -1)
        logs = self._log_chances(stream, first) + (endings if endings.shape[1] else 0)
        logits = logs.new_full((len(stream), len(TOKENS)), _NEVER)
        logits[:, _ACTIONS] = logs
        logits[:, PAD] = (1 - logs.exp().sum(dim=1)).clamp(min=1e-9).log()
        return logits.unflatten(0, final.shape[:-1])

    def _log_chances(self, final: Tensor, pieces: Tensor) -> Tensor:
        """Of `pieces` (rows, some) coming next. Few rows' logits are held at a time."""
        size = max(_LOGITS_AT_ONCE // self.language_model.config.vocab_size, 1)
        return torch.cat(
            [
                logits_of(self.language_model, part).float().log_softmax(dim=1).gather(1, wanted)
                for part, wanted in zip(final.split(size), pieces.split(size), strict=True)
            ]
        )

    def _spell_one(
        self, tokens: Array, token_sees: Array
    ) -> tuple[list[int], Array, Array, list[tuple[int, int, int, int]]]:
        pieces, ends = self._cut(tokens.tolist())
        owners, words, steps = [*np.searchsorted(ends, range(len(pieces)))], [0] * len(pieces), []
        for token in np.flatnonzero(_is_seat(tokens)).tolist():
            for action, word in enumerate(self._action_pieces):
                places = enumerate(word[1:], start=len(pieces))
                steps += [(token, action, place, following) for place, following in places]
                owners += [token] * len(word[1:])
                words += [len(pieces)] * len(word[1:])
                pieces += word[:-1]
        # The text has the word 0, and each branch a number of its own.
        in_reach = (np.array(words) == 0) | np.equal.outer(words, words)
        return pieces, np.tril(token_sees[np.ix_(owners, owners)] & in_reach), ends, steps

    def _cut(self, tokens: list[int]) -> tuple[list[int], Array]:
        """The text's pieces, and the number of each token's last piece. Padding has no text."""
        words = [
            word * (token != PAD) for token, word in zip(tokens, to_words(tokens), strict=True)
        ]
        cut = self.tokenizer("".join(words), add_special_tokens=False, return_offsets_mapping=True)
        (starts, stops), token_stops = (
            np.array(cut["offset_mapping"]).T,
            np.cumsum([*map(len, words)]),
        )
        ends = np.searchsorted(starts, token_stops) - 1
        if (stops[ends] != token_stops)[_is_seat(np.array(tokens))].any():
            raise InputError(
                "the tokenizer joins a seat to the word after it, which would give the action away"
            )
        return self._start + cut["input_ids"], len(self._start) + ends

    def _require_every_word(self) -> None:
        ids = self.tokenizer(" ".join(TOKENS[BOS:]), add_special_tokens=False)["input_ids"]
        if self.tokenizer.decode(ids).replace(" ", "") != "".join(TOKENS[BOS:]):
            raise InputError("its tokenizer has another vocabulary, which cannot spell a hand")
        if max(ids) >= self.language_model.config.vocab_size:
            raise InputError("its tokenizer has another vocabulary than its weights")


def _is_seat(tokens: Array) -> Array:
    return (tokens >= FIRST_SEAT) & (tokens < FIRST_ACTION)
