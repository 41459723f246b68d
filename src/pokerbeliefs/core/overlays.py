"""Reading settings as people type them."""

from pathlib import Path
from typing import Any

import yaml

from pokerbeliefs.core.errors import InputError


def read_overlay(path: Path) -> dict[str, Any]:
    layer = _read(path.read_bytes(), str(path)) or {}
    if not isinstance(layer, dict):
        raise InputError(f"{path} should hold keys and their values")
    return layer


def read_assignment(text: str) -> dict[str, Any]:
    """One value of Snakemake's `--config`.

    >>> read_assignment("model={pretrained: null, layers: 010}")
    {'model': {'pretrained': None, 'layers': '010'}}
    """
    key, _, value = text.partition("=")
    # Braces around a bare word would be read as a mapping.
    return {key: value if value.startswith("{project}") else _read(value, f"--config {key}")}


class _AsTyped(yaml.SafeLoader):
    """Every value but null stays text, until its setting says what it should be."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, form) for tag, form in forms if tag.endswith((":null", ":merge"))]
        for first, forms in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def _read(text: bytes | str, source: str) -> Any:
    try:
        _refuse_repeated_keys(yaml.compose(text), source)
        return yaml.load(text, _AsTyped)
    except yaml.YAMLError as error:
        raise InputError(f"{source} is not YAML: {error}") from None


def _refuse_repeated_keys(node: yaml.Node | None, source: str) -> None:
    """A YAML loader would silently keep only the last."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
        if str(key.value) in seen:
            line = key.start_mark.line + 1
            raise InputError(f"{key.value}: given again on line {line} of {source}")
        seen.add(str(key.value))
        _refuse_repeated_keys(value, source)
