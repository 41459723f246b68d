"""Policies for tests."""

import re

from support import ROOT

FROM_THE_DOCS = re.search(r"```python\n(.*?)```", (ROOT / "docs/policies.md").read_text(), re.S)[1]

BY_CARDS = """
import numpy as np
from pokerbeliefs.poker.policies.interface import Policy

class Suited(Policy):
    def styles(self, settings):
        return np.array([(1.0,), (5.0,)], [("boldness", float)])

    def kinds(self, turns):
        is_suited = (turns.holes[..., 0] % 4 == turns.holes[..., 1] % 4)[..., None]
        raised = (turns.history["kind"] == 2).sum(axis=1)[:, None, None]
        raises = (0.1 + is_suited * turns.styles["boldness"][:, None]) / (1 + raised)
        return np.stack(np.broadcast_arrays(1.0, 1.0, raises), axis=-1)

    def sizes(self, turns):
        has_ace = (turns.holes >= 48).any(axis=2)[..., None, None]
        return np.where(has_ace, np.arange(1, 8), np.arange(7, 0, -1))
"""


def agents_of(source, folder):
    """Settings for `game.agents`, once the source is saved in the folder."""
    (folder / "mine.py").write_text(source)
    return {"policy": f"{folder / 'mine.py'}:{re.search(r'class (.*)[(]', source)[1]}"}
