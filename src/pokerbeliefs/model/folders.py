"""Finding a model's folder, and what its `config.json` says. Light, since the Snakefile asks."""

import json
import re
from pathlib import Path
from typing import Any

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.project import SHIPPED_MODELS, expanded

VOCABULARY_SIZE = 80  # `model.vocabulary` would import numba.

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
_SAFE_FILES = ["*.json", "model*.safetensors", "merges.txt", "tokenizer.model"]
_SPELLINGS = {
    "layers": ("n_layer", "num_hidden_layers", "num_layers"),
    "width": ("n_embd", "hidden_size"),
    "heads": ("n_head", "num_attention_heads", "num_heads"),
    "mlp_width": ("n_inner", "intermediate_size", "ffn_dim"),
    "context": ("n_positions", "max_position_embeddings"),
    "activation": ("activation_function", "hidden_act"),
}


def find_model(name: Path | str) -> Path:
    """A model folder, or else the shipped model of that name, or else a copy from the Hub."""
    folder = expanded(name)
    if (folder / "config.json").exists():
        return folder
    if str(name) in SHIPPED_MODELS:
        return SHIPPED_MODELS[str(name)]
    is_local = not _HUB_NAME.fullmatch(str(name)) or Path(folder.parts[0]).exists()
    if is_local:
        return folder
    read_shape(from_hub(str(name), ["config.json"]))  # To refuse it before fetching its weights.
    return from_hub(str(name), _SAFE_FILES)


def from_hub(name: str, files: list[str]) -> Path:
    from huggingface_hub import snapshot_download  # Slow to import, and seldom needed.
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with disable_progress_bars():
            return Path(snapshot_download(name, allow_patterns=files, ignore_patterns="*/*"))
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise InputError(f"{name} is not a model folder, nor on the Hub ({reason})") from None


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder} is not a model folder: it has no config.json") from None
    except (ValueError, TypeError):
        raise InputError(f"{folder / 'config.json'} does not describe a model") from None
    is_masked = any(name.endswith("ForMaskedLM") for name in config.get("architectures") or ())
    if is_masked or config.get("is_encoder_decoder"):
        raise InputError(f"the model {folder} is not causal: it reads later tokens too")
    return config


def read_shape(folder: Path) -> dict[str, Any]:
    """A model's architecture and sizes, in the words of our `model` settings."""
    config = read_config(folder)
    shape: dict[str, Any] = {
        ours: next(filter(None, map(config.get, theirs)), None)
        for ours, theirs in _SPELLINGS.items()
    }
    if lacking := [key for key in ("layers", "width", "heads", "context") if not shape[key]]:
        raise InputError(
            f"{folder / 'config.json'} does not describe a model: it lacks {lacking[0]}"
        )
    return shape | {
        "architecture": config.get("model_type"),
        "mlp_width": shape["mlp_width"] or 4 * shape["width"],
        "tie_embeddings": config.get("tie_word_embeddings", True),
    }


def is_ours(config: dict[str, Any]) -> bool:
    return "pokerbeliefs_format" in config


def reads_text(folder: Path) -> bool:
    """Whether it is a language model, which has a vocabulary of its own."""
    config = read_config(folder)
    return not is_ours(config) and config.get("vocab_size") != VOCABULARY_SIZE
