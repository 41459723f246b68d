"""Models as plain Hugging Face folders, which load with none of this package's code."""

import shutil
from pathlib import Path

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import GPT2Config, GPT2LMHeadModel
from transformers.utils.logging import disable_progress_bar

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.formats import require_format
from pokerbeliefs.model.record import read_record, real_hands_seen, write_record
from pokerbeliefs.model.tokenizer import UNKNOWN_WORD, new_tokenizer
from pokerbeliefs.model.vocabulary import TOKENS

_FORMATS = ("model/1", "model/2")
"""Version 2 adds the record, and the tokenizer's unknown word."""

disable_progress_bar()


def save_model(gpt2: GPT2LMHeadModel, folder: Path) -> None:
    """Save the weights as safetensors, with the tokenizer beside them."""
    gpt2.config.pokerbeliefs_format = _FORMATS[-1]
    gpt2.save_pretrained(folder)
    new_tokenizer(gpt2.config.n_positions).save_pretrained(folder)
    # safetensors makes files that only their owner can read, whatever the umask.
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)


def copy_model(source: Path, folder: Path) -> None:
    """The same weights and record, in today's format."""
    with replacing(folder) as draft:
        save_model(load_model(source), draft)
        if record := read_record(source):
            write_record(record, real_hands_seen(source), draft)


def load_model(folder: Path | str, device: torch.device | None = None) -> GPT2LMHeadModel:
    """A GPT-2 that reads our tokens, ready to run. Anything missing or foreign is an error."""
    folder = Path(folder)
    for name in ("config.json", "tokenizer.json"):
        if not (folder / name).is_file():
            raise InputError(f"{folder} is not a model folder: it has no {name}")
    config = GPT2Config.from_pretrained(folder)
    require_format(folder, getattr(config, "pokerbeliefs_format", _FORMATS[-1]), *_FORMATS)
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    vocabulary.pop(UNKNOWN_WORD, None)
    if config.vocab_size != len(TOKENS) or vocabulary != {t: i for i, t in enumerate(TOKENS)}:
        raise InputError(f"the vocabulary of {folder} is not the {len(TOKENS)} tokens of the game")
    return load_weights(folder).to(device).eval()


def load_weights(source: Path | str) -> GPT2LMHeadModel:
    """Any GPT-2, from a folder or the Hub. transformers would fill gaps with random weights."""
    try:
        gpt2, report = GPT2LMHeadModel.from_pretrained(
            source, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
    except SafetensorError as error:
        raise InputError(f"the weights in {source} are damaged: {error}") from None
    if report["missing_keys"]:
        raise InputError(f"{source} lacks the weights {sorted(report['missing_keys'])}")
    return gpt2


def is_ours(config: GPT2Config) -> bool:
    return hasattr(config, "pokerbeliefs_format")
