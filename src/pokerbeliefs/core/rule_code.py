"""The code behind a Snakemake rule: its `script`, its `shell` command or its `run` body."""

import dis
import inspect
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from string import Formatter
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pydantic_core import to_jsonable_python

from pokerbeliefs.core.contents import file_sha256
from pokerbeliefs.core.fingerprint import code_digests, digest, snippet_digests

_SCRIPT_ENDINGS = (".py", ".sh", ".R", ".r", ".jl", ".pl", ".awk", ".ipynb")
_PLACEHOLDERS = {"input", "output", "params", "wildcards", "threads", "resources", "log"}


def plain(value: Any) -> Any:
    """A value as it would come back from JSON."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    return json.loads(json.dumps(to_jsonable_python(value, fallback=repr)))


def rule_digests(rule: Any, source_of: Callable[[FunctionType], str]) -> dict[str, str]:
    """A hash for each piece of code. `source_of` gives the text of a function in a Snakefile."""
    body = inspect.unwrap(rule.run_func)
    if script := rule.script or rule.notebook:
        return _file_digests(Path(str(rule.basedir), script))
    digests = dict(_function_digests(body, source_of, set()))
    if rule.shellcmd:
        digests |= _command_digests(rule.shellcmd, body.__globals__)
    return digests


def _file_digests(file: Path) -> dict[str, str]:
    if not file.is_file():  # Its name may hold wildcards.
        matches = file.parent.glob(re.sub(r"\{.*?\}", "*", file.name))
        return {key: value for match in matches for key, value in _file_digests(match).items()}
    return code_digests(file) if file.suffix == ".py" else {file.name: file_sha256(file)}


def _command_digests(command: str, names: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The values that a command takes from the Snakefile, and the scripts that it names."""
    filled = ""
    for text, field, _, _ in Formatter().parse(command):
        root = re.split(r"[.\[]", field or "")[0]
        is_global = root in names and root not in _PLACEHOLDERS
        filled += text + (
            str(Formatter().get_field(str(field), (), names)[0]) if is_global else " "
        )
    yield "the command", digest(filled)
    for word in re.findall(r"[\w./-]+", filled):
        if word.endswith(_SCRIPT_ENDINGS) and Path(word).is_file():
            yield from _file_digests(Path(word)).items()
    for module in re.findall(r"python[\d.]* -m (\w[\w.]*)", filled):
        yield from snippet_digests(f"import {module}").items()


def _function_digests(
    function: FunctionType, source_of: Callable[[FunctionType], str], seen: set[str]
) -> Iterator[tuple[str, str]]:
    """A function in a Snakefile, with the values, functions and modules that it names."""
    yield function.__name__, digest(source_of(function))
    for step in _instructions(function.__code__):
        name = step.argval
        if step.opname == "IMPORT_NAME":
            imports = re.findall(rf"from {name} import [\w, ]*\w", source_of(function))
            yield from snippet_digests("\n".join([f"import {name}", *imports])).items()
        elif step.opname == "LOAD_GLOBAL" and name in function.__globals__ and name not in seen:
            seen.add(name)
            value = function.__globals__[name]
            if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
                yield from _function_digests(value, source_of, seen)
            elif isinstance(value, ModuleType):
                yield from snippet_digests(f"import {value.__name__}").items()
            elif callable(value) and hasattr(value, "__module__"):
                yield from snippet_digests(f"import {value.__module__}").items()
            elif not type(value).__module__.startswith(("snakemake", "logging")):
                yield name, digest(json.dumps(plain(value)))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
