"""Building the stock GPT-2."""

import copy

import torch
from torch import Tensor, nn
from transformers import GPT2Config, GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.attention import TRAINING_ATTENTION
from pokerbeliefs.model.branches import mask_of_branches
from pokerbeliefs.model.pretrained import check_pretrained
from pokerbeliefs.model.settings import ModelSettings
from pokerbeliefs.model.storage import is_ours, load_model, load_weights
from pokerbeliefs.model.vocabulary import BOS, CARDS, EOS, PAD, TOKENS, card_parts
from pokerbeliefs.poker.cards import DECK_SIZE, RANKS, SUITS

_LENGTH_STEP = 8
"""In bfloat16 a CPU compiles a matrix product for each shape, so lengths are rounded up."""


_CODE_IN_OUTPUT = -0.4
"""A card's output row starts with this much of its code: a card once seen does not come again."""


class Learner(nn.Module):
    """A GPT-2 in training, whose token embeddings may be sums of shared parts.

    With `membership` (tokens, parts), what one ace learns about its rank, all four aces know.
    """

    def __init__(self, gpt2: GPT2LMHeadModel, membership: Array | None = None) -> None:
        super().__init__()
        self.gpt2 = gpt2
        table = gpt2.transformer.wte.weight
        shares = torch.zeros(len(table), 0) if membership is None else torch.tensor(membership)
        parts = torch.randn(shares.shape[1], table.shape[1]) * table.std().item()
        self.membership = nn.Buffer(shares.to(table.device))
        self.parts = nn.Parameter(parts.to(table.device))
        with torch.no_grad():
            table[self.membership.any(dim=1)] = 0

    def embeddings(self) -> Tensor:
        return self.gpt2.transformer.wte.weight + self.membership @ self.parts

    def forward(self, tokens: Tensor, positions: Tensor | None = None) -> Tensor:
        """Logits (batch, length, vocabulary). `positions` are those of rows with branches.

        Padding comes last, so it needs no mask. The blocks are called directly: under
        `torch.compile` the stock model would give them an explicit causal mask, which rules out
        FlashAttention.
        """
        body, length = self.gpt2.transformer, tokens.shape[1]
        padding = -length % _LENGTH_STEP if torch.is_autocast_enabled("cpu") else 0
        if positions is None:
            placed, mask = body.wpe.weight[:length], None
        else:
            placed = body.wpe(positions)
            mask = mask_of_branches(nn.functional.pad(positions, (0, padding)))
        stream = body.drop(nn.functional.embedding(tokens, self.embeddings()) + placed)
        if padding:
            stream = nn.functional.pad(stream, (0, 0, 0, padding))
        for block in body.h:
            stream = block(stream, attention_mask=mask)
        return self.gpt2.lm_head(body.ln_f(stream))[:, :length]

    @torch.no_grad()
    def folded(self) -> GPT2LMHeadModel:
        """A plain GPT-2 that computes the same."""
        gpt2 = copy.deepcopy(self.gpt2)
        gpt2.transformer.wte.weight.copy_(self.embeddings())
        gpt2.config._attn_implementation = "sdpa"
        return gpt2.eval()


def new_learner(settings: ModelSettings, seed: int) -> Learner:
    """The model that training starts from."""
    check_pretrained(settings)
    config = GPT2Config(
        n_layer=settings.layers,
        n_embd=settings.width,
        n_head=settings.heads,
        n_inner=settings.mlp_width,
        n_positions=settings.context,
        activation_function=settings.activation,
        tie_word_embeddings=settings.tie_embeddings,
        **dict.fromkeys(("embd_pdrop", "attn_pdrop", "resid_pdrop"), settings.dropout),
        vocab_size=len(TOKENS),
        initializer_range=settings.weight_std,
        pad_token_id=PAD,
        bos_token_id=BOS,
        eos_token_id=EOS,
        pokerbeliefs_start={"settings": settings.model_dump() | {"pretrained": None}, "seed": seed},
    )
    return _starting_learner(config, settings.pretrained)


def untrained_twin(gpt2: GPT2LMHeadModel) -> GPT2LMHeadModel:
    """The untrained control: the same architecture, with the random weights that it began with."""
    return _starting_learner(copy.deepcopy(gpt2.config)).folded()


def _starting_learner(config: GPT2Config, pretrained: str | None = None) -> Learner:
    """Old folders lack newer settings, so each one read here needs a fallback that does nothing."""
    start = getattr(config, "pokerbeliefs_start", {})
    settings = start.get("settings", {})
    torch.manual_seed(start.get("seed", 0))
    gpt2 = GPT2LMHeadModel(config)
    gpt2.config._attn_implementation = TRAINING_ATTENTION
    if spread := settings.get("embedding_std"):
        nn.init.normal_(gpt2.transformer.wte.weight, std=spread)
        nn.init.normal_(gpt2.transformer.wpe.weight, std=spread)
    learner = Learner(gpt2, card_parts() if settings.get("card_parts") else None)
    if pretrained is not None:
        _take_weights(learner, pretrained)
    if spread := settings.get("card_code_std"):
        _add_card_codes(gpt2, spread)
    return learner


@torch.no_grad()
def _add_card_codes(gpt2: GPT2LMHeadModel, spread: float) -> None:
    """Give each card a random code that tells nothing of its rank or suit.

    Sums of ranks and suits cannot say which cards have been seen: AsKd and AdKs add up alike.
    """
    width = gpt2.config.n_embd
    codes = torch.linalg.qr(torch.randn(width, DECK_SIZE)).Q.T * width**0.5
    codes = codes.reshape(len(RANKS), len(SUITS), width)
    codes = codes - codes.mean(dim=0) - codes.mean(dim=1, keepdim=True) + codes.mean(dim=(0, 1))
    gpt2.transformer.wte.weight[CARDS] += spread * codes.flatten(0, 1)
    gpt2.lm_head.weight[CARDS] += _CODE_IN_OUTPUT * spread * codes.flatten(0, 1)


def _take_weights(learner: Learner, name: str) -> None:
    """Copy a model's weights. Embeddings and head are left out if it has another vocabulary."""
    gpt2 = learner.gpt2
    if is_ours(GPT2Config.from_pretrained(name)):
        gpt2.load_state_dict(load_model(name).state_dict())
        nn.init.zeros_(learner.parts)
    else:
        embeddings = {"wte.weight": gpt2.transformer.wte.weight}
        gpt2.transformer.load_state_dict(load_weights(name).transformer.state_dict() | embeddings)
