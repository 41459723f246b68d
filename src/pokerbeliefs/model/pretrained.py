"""Checking a model to start from, before any work depends on it."""

from pathlib import Path

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.record import read_shape
from pokerbeliefs.model.settings import ModelSettings


def check_pretrained(settings: ModelSettings) -> None:
    """Refuse a `pretrained` that cannot be found, or that has another shape than the settings."""
    if (name := settings.pretrained) is None:
        return
    for key, theirs in read_shape(_config_file(name)).items():
        if (ours := getattr(settings, key)) != theirs:
            raise InputError(f"model.pretrained: {name} has {key} {theirs}; the config, {ours}")


def _config_file(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name, "config.json")
    from huggingface_hub import hf_hub_download  # Slow to import, and seldom needed.

    try:
        return Path(hf_hub_download(name, "config.json"))
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        message = f"model.pretrained: {name} is neither a folder nor a model on the Hub ({reason})"
        raise InputError(message) from None
