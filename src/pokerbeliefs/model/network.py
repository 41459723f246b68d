"""Building a stock GPT-2, Llama or GPT-NeoX."""

import copy

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForCausalLM, PretrainedConfig, PreTrainedModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.attention import TRAINING_ATTENTION
from pokerbeliefs.model.branches import mask_of_branches
from pokerbeliefs.model.folders import find_model, is_ours, read_config
from pokerbeliefs.model.pretrained import check_pretrained
from pokerbeliefs.model.settings import ModelSettings
from pokerbeliefs.model.storage import load_model, load_weights
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.model.text_model import TextModel
from pokerbeliefs.model.vocabulary import BOS, CARDS, EOS, PAD, TOKENS, card_parts
from pokerbeliefs.poker.cards import DECK_SIZE, RANKS, SUITS

LENGTH_STEP = 8
"""Lengths are rounded up, since each shape costs a CUDA graph, or a CPU's bfloat16 kernels."""

_CODE_IN_OUTPUT = -0.4
"""A card's output row starts with this much of its code: a card once seen does not come again."""

_DROPOUTS = {
    "gpt2": ("embd_pdrop", "attn_pdrop", "resid_pdrop"),
    "llama": ("attention_dropout",),
    "gpt_neox": ("attention_dropout", "hidden_dropout"),
}


class Learner(nn.Module):
    """A model in training, whose token embeddings may be sums of shared parts.

    With `membership` (tokens, parts), what one ace learns about its rank, all four aces know.
    """

    def __init__(self, model: PreTrainedModel, membership: Array | None = None) -> None:
        super().__init__()
        self.model = model
        table = model.get_input_embeddings().weight
        shares = torch.zeros(len(table), 0) if membership is None else torch.tensor(membership)
        parts = torch.randn(shares.shape[1], table.shape[1]) * table.std().item()
        self.membership = nn.Buffer(shares.to(table.device))
        self.parts = nn.Parameter(parts.to(table.device))
        with torch.no_grad():
            table[self.membership.any(dim=1)] = 0

    @property
    def has_dropout(self) -> bool:
        config = self.model.config
        return any(getattr(config, name) for name in _DROPOUTS[config.model_type])

    def embeddings(self) -> Tensor:
        return self.model.get_input_embeddings().weight + self.membership @ self.parts

    def forward(self, tokens: Tensor, positions: Tensor | None = None) -> Tensor:
        """Logits (batch, length, vocabulary). `positions` are those of rows with branches.

        Padding comes last, so it needs no mask.
        """
        if self.model.config.model_type == "gpt2":
            return self._through_gpt2(tokens, positions)
        return self.model(
            inputs_embeds=nn.functional.embedding(tokens, self.embeddings()),
            position_ids=positions,
            attention_mask=None if positions is None else mask_of_branches(positions),
            use_cache=False,
        ).logits

    def _through_gpt2(self, tokens: Tensor, positions: Tensor | None) -> Tensor:
        """Block by block, as the stock model, once compiled, would rule out FlashAttention."""
        body, length = self.model.transformer, tokens.shape[1]
        padding = -length % LENGTH_STEP if torch.is_autocast_enabled("cpu") else 0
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
        return self.model.lm_head(body.ln_f(stream))[:, :length]

    @torch.no_grad()
    def folded(self) -> PreTrainedModel:
        """A stock model that computes the same."""
        model = copy.deepcopy(self.model)
        model.get_input_embeddings().weight.copy_(self.embeddings())
        model.config._attn_implementation = "sdpa"
        return model.eval()


def new_learner(settings: ModelSettings, seed: int) -> Learner:
    """The model that training starts from."""
    check_pretrained(settings)
    mlp_width, activation = (
        ("n_inner", "activation_function")
        if settings.architecture == "gpt2"
        else ("intermediate_size", "hidden_act")
    )
    config = AutoConfig.for_model(
        settings.architecture,
        num_hidden_layers=settings.layers,
        hidden_size=settings.width,
        num_attention_heads=settings.heads,
        max_position_embeddings=settings.context,
        **{mlp_width: settings.mlp_width, activation: settings.activation},
        tie_word_embeddings=settings.tie_embeddings,
        **dict.fromkeys(_DROPOUTS[settings.architecture], settings.dropout),
        vocab_size=len(TOKENS),
        initializer_range=settings.weight_std,
        pad_token_id=PAD,
        bos_token_id=BOS,
        eos_token_id=EOS,
        pokerbeliefs_start={"settings": settings.model_dump() | {"pretrained": None}, "seed": seed},
    )
    return _starting_learner(config, settings.pretrained)


def untrained_twin(model: CausalModel) -> CausalModel:
    """The untrained control: the same architecture, with the random weights that it began with.

    A model from elsewhere does not say which those were, so it gets a fresh draw.
    """
    if isinstance(model, TextModel):
        return TextModel(untrained_twin(model.language_model), model.tokenizer).eval()
    if not hasattr(config := copy.deepcopy(model.config), "pokerbeliefs_start"):
        return _random_model(config, seed=0).eval()
    return _starting_learner(config).folded()


def _random_model(config: PretrainedConfig, seed: int) -> PreTrainedModel:
    torch.manual_seed(seed)
    return AutoModelForCausalLM.from_config(config, dtype=torch.float32, trust_remote_code=False)


def _starting_learner(config: PretrainedConfig, pretrained: str | None = None) -> Learner:
    """Old folders lack newer settings, so each one read here needs a fallback that does nothing."""
    settings = config.pokerbeliefs_start["settings"]
    model = _random_model(config, config.pokerbeliefs_start["seed"])
    nn.init.normal_(model.get_input_embeddings().weight, std=settings["embedding_std"])
    if config.model_type == "gpt2":
        nn.init.normal_(model.transformer.wpe.weight, std=settings["embedding_std"])
        model.config._attn_implementation = TRAINING_ATTENTION
    learner = Learner(model, card_parts() if settings.get("card_parts") else None)
    if pretrained is not None:
        _take_weights(learner, pretrained)
    if spread := settings.get("card_code_std"):
        _add_card_codes(model, spread)
    return learner


@torch.no_grad()
def _add_card_codes(model: PreTrainedModel, spread: float) -> None:
    """Give each card a random code that tells nothing of its rank or suit.

    Sums of ranks and suits cannot say which cards have been seen: AsKd and AdKs add up alike.
    """
    width = model.config.hidden_size
    codes = torch.linalg.qr(torch.randn(width, DECK_SIZE)).Q.T * width**0.5
    codes = codes.reshape(len(RANKS), len(SUITS), width)
    codes = codes - codes.mean(dim=0) - codes.mean(dim=1, keepdim=True) + codes.mean(dim=(0, 1))
    model.get_input_embeddings().weight[CARDS] += spread * codes.flatten(0, 1)
    model.get_output_embeddings().weight[CARDS] += _CODE_IN_OUTPUT * spread * codes.flatten(0, 1)


def _take_weights(learner: Learner, name: str) -> None:
    """Copy a model's weights. Embeddings and head are left out if it has another vocabulary."""
    model, folder = learner.model, find_model(name)
    if is_ours(read_config(folder)):
        model.load_state_dict(load_model(folder).state_dict())
        nn.init.zeros_(learner.parts)
    else:
        theirs = load_weights(folder).transformer.state_dict()
        model.transformer.load_state_dict(theirs | {"wte.weight": model.transformer.wte.weight})
