"""Models as plain Hugging Face folders, which load with none of this package's code."""

import shutil
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel
from transformers.utils.logging import disable_progress_bar

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.model.folders import find_model, is_ours, read_config, reads_text
from pokerbeliefs.model.readability import require_readable
from pokerbeliefs.model.record import read_record, real_hands_seen, write_record
from pokerbeliefs.model.settings import ARCHITECTURES
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.model.text_model import TextModel
from pokerbeliefs.model.tokenizer import UNKNOWN_WORD, new_tokenizer
from pokerbeliefs.model.vocabulary import TOKENS

_FORMATS = ("model/1", "model/2")
"""Version 2 adds the record, and the tokenizer's unknown word."""

disable_progress_bar()


def save_model(model: CausalModel, folder: Path) -> None:
    """Save the weights as safetensors, with the tokenizer beside them."""
    if isinstance(model, TextModel):
        model, tokenizer = model.language_model, model.tokenizer
    else:
        model.config.pokerbeliefs_format = _FORMATS[-1]
        tokenizer = new_tokenizer(model.config.max_position_embeddings)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    # safetensors makes files that only their owner can read, whatever the umask.
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)


def copy_model(source: Path, folder: Path) -> None:
    """The same weights and record, in today's format."""
    with replacing(folder) as draft:
        save_model(load_model(source), draft)
        if record := read_record(source):
            write_record(record, real_hands_seen(source), draft)


def load_model(name: Path | str, device: torch.device | None = None) -> CausalModel:
    """A causal model from a folder, the Hub or those that ship, ready to read the game's tokens.

    One with another vocabulary reads them as text. Its own code and pickles are never run.
    """
    folder = find_model(name)
    config = read_config(folder)
    require_format(folder, config.get("pokerbeliefs_format", _FORMATS[-1]), *_FORMATS)
    if not (is_text := reads_text(folder)):
        _require_our_vocabulary(folder, config)
    model = load_weights(folder).eval()
    try:
        if not (is_ours(config) and config["model_type"] in ARCHITECTURES):
            require_readable(model)
        if is_text:
            model = TextModel(model, AutoTokenizer.from_pretrained(folder, trust_remote_code=False))
    except ValueError as error:
        raise InputError(f"{name} cannot be used: {error}") from None
    return model.to(device).eval()


def load_weights(folder: Path) -> PreTrainedModel:
    """Missing weights are an error, where transformers would fill the gaps with random ones."""
    if not any(folder.glob("model*.safetensors")):
        raise InputError(f"{folder} has no model.safetensors, and pickled weights are not loaded")
    try:
        model, report = AutoModelForCausalLM.from_pretrained(
            folder,
            trust_remote_code=False,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
        )
    except SafetensorError as error:
        raise InputError(f"the weights in {folder} are damaged: {error}") from None
    except ValueError:
        raise InputError(
            f"{folder} is no causal model that transformers knows, and its own code is not run"
        ) from None
    if report["missing_keys"]:
        raise InputError(f"{folder} lacks the weights {sorted(report['missing_keys'])}")
    return model


def _require_our_vocabulary(folder: Path, config: dict[str, Any]) -> None:
    if not (file := folder / "tokenizer.json").is_file():
        raise InputError(f"{folder} is not a model folder: it has no {file.name}")
    vocabulary = Tokenizer.from_file(str(file)).get_vocab()
    vocabulary.pop(UNKNOWN_WORD, None)
    if config["vocab_size"] != len(TOKENS) or vocabulary != {t: i for i, t in enumerate(TOKENS)}:
        raise InputError(f"the vocabulary of {folder} is not the {len(TOKENS)} tokens of the game")
