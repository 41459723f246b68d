"""Checking a model to start from, before any work depends on it."""

from pathlib import Path

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.folders import from_hub, is_ours, read_config, read_shape
from pokerbeliefs.model.settings import ModelSettings


def check_pretrained(settings: ModelSettings) -> None:
    """Refuse a `pretrained` that cannot be found, or that has another shape than the settings."""
    if (name := settings.pretrained) is None:
        return
    try:
        folder = Path(name) if Path(name).is_dir() else from_hub(name, ["config.json"])
    except InputError as error:
        raise InputError(f"model.pretrained: {error}") from None
    shape = read_shape(folder)
    if shape["architecture"] != "gpt2" and not is_ours(read_config(folder)):
        raise InputError(f"model.pretrained: {name} is neither a GPT-2 nor a model trained here")
    for key, theirs in shape.items():
        if (ours := getattr(settings, key)) != theirs:
            raise InputError(f"model.pretrained: {name} has {key} {theirs}; the config, {ours}")
