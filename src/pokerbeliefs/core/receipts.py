"""Each output's receipt: what made it, and what it held then. Without a true one it is stale."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pokerbeliefs.core.contents import content_digest
from pokerbeliefs.core.files import remove, replacing
from pokerbeliefs.core.fingerprint import digest
from pokerbeliefs.core.nested import differences

Receipt = dict[str, Any]

_FORMAT = "receipt/1"
_KEYS = {"rule", "job", "settings", "code", "inputs", "content", "finished", "seconds", "commit"}


class Order(NamedTuple):
    """All that decides what a job makes."""

    rule: str
    settings: dict[str, Any]
    code: dict[str, str]
    """A hash for each module."""
    inputs: list[Path]


class Receipts:
    """The receipts under `provenance/` in a results folder, which may be moved or renamed."""

    def __init__(self, results: Path) -> None:
        self._results = results

    def read(self, output: Path) -> Receipt | None:
        """None if there is none, or if it is damaged."""
        try:
            receipt = json.loads(self._file(output).read_bytes())
            return receipt if receipt["format"] == _FORMAT and set(receipt) >= _KEYS else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def withdraw(self, outputs: Iterable[Path]) -> None:
        for output in outputs:
            self._file(output).unlink(missing_ok=True)

    def describe(self, order: Order) -> Receipt:
        """What a receipt says of the order. Take it before the job runs."""
        inputs = {self._name(path): self._content(path) for path in order.inputs}
        return {"format": _FORMAT} | order._asdict() | {"inputs": inputs}

    def issue(self, outputs: Iterable[Path], receipt: Receipt) -> None:
        for output in filter(Path.exists, outputs):
            text = json.dumps(receipt | {"content": self._content(output)}, indent=2)
            with replacing(self._file(output)) as draft:
                draft.write_text(text)

    def why_stale(self, output: Path, order: Order) -> list[str]:
        """Nothing, if the output is what the order would make."""
        if (kept := self.read(output)) is None:
            return [f"{output} has no receipt that can be read"]
        if kept["rule"] != order.rule:
            return [f"{output} was made by the rule {kept['rule']}"]
        changes = differences(kept["settings"], order.settings)
        reasons = [f"{key} was {old}, and is now {new}" for key, old, new in changes]
        reasons += [
            f"the code in {key} changed" for key, *_ in differences(kept["code"], order.code)
        ]
        inputs = self.describe(order)["inputs"]
        if list(inputs) != list(kept["inputs"]):
            reasons.append(f"{output} was made from other files")
        else:
            reasons += [f"{name} changed" for name, *_ in differences(kept["inputs"], inputs)]
        if self._content(output) != kept["content"]:
            reasons.append(f"{output} is not as its job left it")
        return reasons

    def borrow(self, outputs: list[Path], order: Order) -> Receipt | None:
        """Copy the outputs from an experiment beside this one that made them to the same order.

        Gives its receipt, or None if there is no such experiment.
        """
        wanted = self.describe(order)
        for folder in sorted(set(self._results.parent.iterdir()) - {self._results}):
            lender, sources = Receipts(folder), [folder / self._name(path) for path in outputs]
            receipts = [lender.read(source) or {} for source in sources]
            if all(map(Path.exists, sources)) and all(_fills(each, wanted) for each in receipts):
                for source, output in zip(sources, outputs, strict=True):
                    with replacing(output) as draft:
                        _copy(source, draft)
                # The copies are checked, since the other experiment may be running.
                if list(map(self._content, outputs)) == [each["content"] for each in receipts]:
                    return receipts[0] | {"reused_from": folder.name}
                for output in outputs:
                    remove(output)
        return None

    def behind(self, outputs: Iterable[Path]) -> Iterator[Receipt]:
        """The receipts of these outputs, and of all that went into them."""
        pending, seen = list(outputs), set()
        while pending:
            if (output := pending.pop()) not in seen and (receipt := self.read(output)):
                seen.add(output)
                pending += [self._results / name for name in receipt["inputs"]]
                yield receipt

    def _content(self, path: Path) -> str | None:
        """A file that was deleted to save space still stands for what its receipt says it held."""
        if path.exists():
            return content_digest(path)
        return (self.read(path) or {}).get("content")

    def _name(self, path: Path) -> str:
        is_inside = path.is_relative_to(self._results)
        return str(path.relative_to(self._results)) if is_inside else f"outside/{path}"

    def _file(self, output: Path) -> Path:
        is_inside = output.is_relative_to(self._results) and ".." not in output.parts
        name = self._name(output) if is_inside else f"outside/{output.name}-{digest(str(output))}"
        return self._results / "provenance" / f"{name}.json"


def _fills(receipt: Receipt, wanted: Receipt) -> bool:
    same_parts = all(receipt.get(part) == wanted[part] for part in wanted)
    return same_parts and list(receipt["inputs"]) == list(wanted["inputs"])


def _copy(source: Path, copy: Path) -> None:
    """With new times, so that the copy is not older than its inputs."""
    if source.is_dir():
        shutil.copytree(source, copy, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, copy)
