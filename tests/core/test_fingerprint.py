import pytest

from pokerbeliefs.core import fingerprint
from pokerbeliefs.core.fingerprint import code_fingerprint

LIBRARY = '''
import math

from pokerbeliefs.other import RATE, SPARE

TABLE = {"a": 1}
TABLE["b"] = 2
HANDLERS = []


def register(function):
    HANDLERS.append(function)


@register
def handler():
    return 3


def used(x: int) -> float:
    """Its docstring."""
    if x < 0:
        raise ValueError("below zero")
    logger.info("at work")
    return math.sqrt(x) * RATE * TABLE["b"] * HANDLERS[0]()


def unused():
    return SPARE + 4


if __name__ == "__main__":
    print(unused(), 18)
'''
FILES = {
    "src/pokerbeliefs/__init__.py": "",
    "src/pokerbeliefs/library.py": LIBRARY,
    "src/pokerbeliefs/other.py": "RATE = 5\nSPARE = 6\n",
    "work/sub/script.py": (
        "import beside, loose.deep.leaf\nfrom pkg import f\nfrom pokerbeliefs.library import used\n"
        "def later():\n    from helper import g\n    import on_the_path\n"
    ),
    "work/sub/beside.py": "A = 7\nif __name__ == '__main__':\n    J = 19\n",
    "work/helper.py": "def g(): return 8\n",
    "work/pkg/__init__.py": "from .inner import f\nB = 9\n",
    "work/pkg/inner.py": "from . import sibling\nfrom .sub.leaf import C\ndef f(): return 10\n",
    "work/pkg/sibling.py": "D = 11\n",
    "work/pkg/sub/__init__.py": "E = 12\n",
    "work/pkg/sub/leaf.py": "C = 13\n",
    "work/pkg/stranger.py": "F = 14\n",
    "work/loose/deep/leaf.py": "G = 15\n",
    "elsewhere/on_the_path.py": "import installed\nH = 16\n",
    "site-packages/installed.py": "I = 17\n",
}


@pytest.fixture
def notices(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(fingerprint, "_SOURCE_ROOT", tmp_path / "src")
    monkeypatch.chdir(tmp_path / "work")
    for folder in ("elsewhere", "site-packages"):
        monkeypatch.syspath_prepend(tmp_path / folder)

    def after_edit(old, new):
        before = code_fingerprint(tmp_path / "work/sub/script.py")
        (name,) = (name for name, text in FILES.items() if old in text)
        (tmp_path / name).write_text(FILES[name].replace(old, new))
        return code_fingerprint(tmp_path / "work/sub/script.py") != before

    return after_edit


@pytest.mark.parametrize(
    "old",
    [
        "] = 2",
        "return 3",
        "x < 0",
        *(f"= {n}" for n in (5, 7, 9, 11, 12, 13, 15, 16, 19)),
        "return 8",
        "return 10",
    ],
)
def test_an_edit_that_can_change_a_result_is_noticed(notices, old):
    assert notices(old, f"{old}0 + 1".replace("00", "0"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Its docstring.", "Another."),
        ('"below zero"', 'f"{x} is negative"'),
        ("at work", "busy"),
        ("x: int", "x: float"),
        ("import math\n", "# A remark.\nimport   math\n"),
        ("SPARE + 4", "0"),
        ("SPARE = 6", "SPARE = 0"),
        ("unused(), 18", "0"),
        ("F = 14", "F = 0"),
        ("I = 17", "I = 0"),
    ],
)
def test_prose_unused_code_and_dependencies_do_not_count(notices, old, new):
    assert not notices(old, new)
