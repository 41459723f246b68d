"""Where the Snakefile, the configs and the shipped models are, and which commit they are."""

import json
import shutil
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
"""Inside the package when it comes from a wheel; otherwise the root of the checkout."""

DEFAULTS = PROJECT / "config" / "config.yaml"
STUDIES = _PACKAGE / "studies"
SHIPPED_MODELS = {name: PROJECT / "resources" / name for name in ("reference", "asked", "pluribus")}
REFERENCE_MODEL = SHIPPED_MODELS["reference"]
SHIPPED_RIVALS = PROJECT / "resources" / "rivals"


@cache
def commit() -> str | None:
    """Of a checkout, with `-dirty` if it has been edited; or of an install from a git URL."""
    if (PROJECT / ".git").exists() and shutil.which("git"):
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        return subprocess.run(describe, cwd=PROJECT, capture_output=True, text=True).stdout.strip()
    for installed in metadata.distributions(name="pokerbeliefs"):
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    return None


def model_name(folder: Path) -> str:
    shipped = {path: name for name, path in SHIPPED_MODELS.items()}
    if folder.parent.name == "snapshots":  # In the Hub's cache, as models--OWNER--NAME.
        return "the model " + "/".join(folder.parents[1].name.split("--")[1:])
    return f"the {shipped[folder]} model" if folder in shipped else f"the model {folder}"


def expanded(path: Path | str) -> Path:
    """A path from a config, in which `{project}` and `~` stand for folders."""
    return Path(str(path).replace("{project}", str(PROJECT))).expanduser()
