"""Nested mappings, such as a config."""

from collections.abc import Iterator
from typing import Any


def merged(base: Any, over: Any) -> Any:
    """Mappings merge key by key. Anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: merged(base.get(key), value) for key, value in over.items()}


def updated(settings: Any, recorded: Any) -> Any:
    """As `merged`, but passing over recorded settings that no longer exist."""
    if not (isinstance(settings, dict) and isinstance(recorded, dict)):
        return recorded
    return settings | {
        key: updated(settings[key], recorded[key]) for key in settings if key in recorded
    }


def differences(old: Any, new: Any, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted key whose value differs, with both values. A missing value is "unset".

    >>> list(differences({"game": {"players": 6}, "seed": 1}, {"game": {"players": 2}, "seed": 1}))
    [('game.players', 6, 2)]
    """
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            inner = f"{key}.{name}" if key else name
            yield from differences(old.get(name, "unset"), new.get(name, "unset"), inner)
    elif old != new:
        yield key, old, new
