"""Where a Hugging Face causal model keeps its parts. They are found by shape, not by name."""

from torch import Tensor, nn
from transformers import PreTrainedModel

from pokerbeliefs.core.errors import InputError


def blocks(model: PreTrainedModel) -> nn.ModuleList:
    return _stack(model)[1]


def final_norm(model: PreTrainedModel) -> nn.Module:
    """The LayerNorm or RMSNorm between the last block and the output head."""
    return [part for part in _stack(model)[0].children() if "Norm" in type(part).__name__][-1]


def mlp_output(block: nn.Module) -> nn.Module:
    """The matrix that reads the MLP's neurons, which is a block's last."""
    return [part for part in block.modules() if getattr(part, "weight", Tensor()).ndim == 2][-1]


def logits_of(model: PreTrainedModel, final: Tensor) -> Tensor:
    """From the last layer's stream after the final norm."""
    logits = model.get_output_embeddings()(final)
    cap = getattr(model.config, "final_logit_softcapping", None)
    return cap * (logits / cap).tanh() if cap else logits


def _stack(model: PreTrainedModel) -> tuple[nn.Module, nn.ModuleList]:
    """The list of blocks, after the module that holds it."""
    for owner in model.base_model.modules():
        for part in owner.children():
            if isinstance(part, nn.ModuleList) and len(part) == model.config.num_hidden_layers:
                return owner, part
    raise InputError("the model has no single list of blocks")
