"""A laboratory for world models and beliefs in transformers trained on poker hands.

The names here are the public API, which docs/api.md describes. Each is imported on first use.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Dataset": "benchmark.dataset",
    "InputError": "core.errors",
    "load_model": "model.storage",
    "open_dataset": "benchmark.dataset",
    "probe": "benchmark.scoring",
    "score_features": "benchmark.scoring",
    "untrained_twin": "model.network",
    "write_dataset": "benchmark.export",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
