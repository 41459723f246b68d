"""Hashes of what code does, so that caches and results go stale exactly when it changes.

Imports are followed as Python would resolve them, but not into installed dependencies. Of this
package only the definitions that are used count; a user's helper module counts whole. Comments,
docstrings, layout, functions' annotations and the wording of errors and logs never count.
"""

import ast
import hashlib
import json
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

_PACKAGE = "pokerbeliefs"
_SOURCE_ROOT = Path(__file__).parents[2]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_EVERYTHING = "*"
_ON_IMPORT = ""
"""In place of a name: the statements that take effect whenever their module is imported."""
_PLAIN_DECORATORS = (
    "kernel",
    "cache",
    "dataclass",
    "contextmanager",
    "no_grad()",
    "inference_mode()",
)
"""Any other decorator might register its function, which then counts even if nothing names it."""


def digest(text: str) -> str:
    """A short, stable hash."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def code_fingerprint(file: Path, name: str = _EVERYTHING) -> str:
    """One hash of all that a file, or one definition in it, can reach."""
    return digest(json.dumps(code_digests(file, name), sort_keys=True))


def code_digests(file: Path, name: str = _EVERYTHING) -> dict[str, str]:
    """The same by module, so that a change can be named."""
    return _reached(_parsed(file.read_bytes(), file.name, ""), name, import_path(file))


def snippet_digests(source: str) -> dict[str, str]:
    """As `code_digests`, for source that is in no file."""
    return _reached(_parsed(source.encode(), "imports", ""), _EVERYTHING, sys.path)


def import_path(file: Path) -> list[str]:
    """Where a script's imports are looked for: beside it, in the working folder, then as usual."""
    return [str(file.parent.resolve()), str(Path.cwd()), *sys.path]


class _Import(NamedTuple):
    module: str
    name: str


class _Statement:
    """One statement at the top level of a module."""

    def __init__(self, node: ast.stmt, package: str) -> None:
        self._node, self._package = node, package

    @cached_property
    def _essence(self) -> ast.AST:
        return _WithoutProse().visit(self._node)

    @cached_property
    def text(self) -> str:
        return ast.unparse(self._essence)

    @cached_property
    def names(self) -> set[str]:
        return {node.id for node in ast.walk(self._essence) if isinstance(node, ast.Name)}

    @cached_property
    def imports(self) -> list[_Import]:
        return [each for node in ast.walk(self._node) for each in _imports(node, self._package)]


class _Module:
    def __init__(self, source: bytes, label: str, package: str) -> None:
        self.label = label
        self.by_name: dict[str, list[_Statement]] = defaultdict(list)
        self.imported: set[str] = set()
        for node in _one_import_each(ast.parse(source, label).body):
            if not _is_docstring(node):
                statement = _Statement(node, package)
                for name in (*_defined(node), _EVERYTHING):
                    self.by_name[name].append(statement)
                self.imported |= {each.module for each in _imports(node, package)}


_parsed = cache(_Module)


def _reached(root: _Module, name: str, path: Sequence[str]) -> dict[str, str]:
    @cache
    def find(module: str) -> _Module | None:
        spec = _spec(module, tuple(path))
        if spec is None or not (spec.origin or "").endswith(".py"):
            return None
        return _parsed(Path(str(spec.origin)).read_bytes(), module, spec.parent)

    def follow(module: str, name: str) -> Iterator[tuple[_Module, str]]:
        parts = module.split(".")
        for depth in range(1, len(parts) + 1):
            if found := find(".".join(parts[:depth])):
                wanted = name if depth == len(parts) else _ON_IMPORT
                yield found, wanted if parts[0] == _PACKAGE else _EVERYTHING
        if name.isidentifier() and (submodule := find(f"{module}.{name}")):
            yield submodule, _EVERYTHING

    pending, seen = [(root, name)], set()
    counted: dict[_Module, set[_Statement]] = defaultdict(set)
    while pending:
        if (item := pending.pop()) in seen:
            continue
        seen.add(item)
        module, name = item
        pending.append((module, _ON_IMPORT))
        if name == _ON_IMPORT:
            pending += [each for other in module.imported for each in follow(other, _ON_IMPORT)]
        for statement in module.by_name.get(name, []):
            counted[module].add(statement)
            pending += [(module, used) for used in statement.names if used in module.by_name]
            pending += [each for imported in statement.imports for each in follow(*imported)]
    return {
        module.label: digest("\n".join(s.text for s in module.by_name[_EVERYTHING] if s in own))
        for module, own in counted.items()
    }


def _spec(module: str, path: tuple[str, ...]) -> ModuleSpec | None:
    """Where a module is, without importing anything. None for a dependency."""
    parent, _, last = module.rpartition(".")
    if not parent:
        return _top_level_spec(module, path)
    above = _spec(parent, path)
    if above is None or above.submodule_search_locations is None:
        return None
    # Given the dotted name, Python would look for a namespace package's parent in sys.modules.
    spec = PathFinder.find_spec(last, list(above.submodule_search_locations))
    if spec is not None:
        spec.name = module
    return spec


def _top_level_spec(module: str, path: tuple[str, ...]) -> ModuleSpec | None:
    if module == _PACKAGE:
        return PathFinder.find_spec(module, [str(_SOURCE_ROOT)])
    spec = PathFinder.find_spec(module, path)
    # Some editable installs are found by a finder of their own, and not on the path.
    for finder in sys.meta_path:
        if spec is None and "editable" in repr(finder).lower():
            spec = finder.find_spec(module, None)
    if spec is None:
        return None
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or ())))
    is_installed = {"site-packages", "dist-packages"} & set(place.parts)
    is_beside_script = place.is_relative_to(path[0]) and place.parent == Path(path[0])
    is_dependency = (is_installed and not is_beside_script) or place.is_relative_to(
        _STANDARD_LIBRARY
    )
    return None if is_dependency else spec


def _imports(node: ast.AST, package: str) -> Iterator[_Import]:
    if isinstance(node, ast.Import):
        yield from (_Import(alias.name, _EVERYTHING) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (_Import(module, alias.name) for alias in node.names)


def _one_import_each(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.ImportFrom):
            yield from (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
        else:
            yield node


def _defined(node: ast.stmt) -> list[str]:
    """The names that a statement binds, or `_ON_IMPORT` if it may do more than that."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            decorators = (ast.unparse(each).partition("(frozen")[0] for each in node.decorator_list)
            is_plain = all(each.endswith(_PLAIN_DECORATORS) for each in decorators)
            return [node.name] if is_plain else [node.name, _ON_IMPORT]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            names = [alias.asname or alias.name.partition(".")[0] for alias in aliases]
            return [_ON_IMPORT if name == "*" else name for name in names]
        case ast.If(test=test, orelse=[]) if ast.unparse(test) == "__name__ == '__main__'":
            return []
        case ast.TypeAlias(name=alias):
            return [alias.id]
        case ast.Assign() | ast.AnnAssign():
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            parts = [part for target in targets for part in ast.walk(target)]
            if not any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts):
                return [part.id for part in parts if isinstance(part, ast.Name)]
    return [_ON_IMPORT]


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


class _WithoutProse(ast.NodeTransformer):
    """Removes what is written for people, and cannot change a result."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant() | ast.Call(func=ast.Attribute(value=ast.Name(id="logger"))):
                return None
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Call):
            node.exc = node.exc.func
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node
