"""The model's residual stream at each watched decision, in the viewer's view."""

from pathlib import Path

import numpy as np
from transformers import GPT2LMHeadModel

from pokerbeliefs.beliefs.watched import Watched
from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.model.encoding import action_tokens
from pokerbeliefs.model.moves import reading_at_decisions
from pokerbeliefs.model.residual import write_activations
from pokerbeliefs.probes.probe_set import ROWS_FILE


def extract_watched(
    watched: Watched, trained: GPT2LMHeadModel, untrained: GPT2LMHeadModel, folder: Path
) -> None:
    """Store every row at its seat token, and then every row again at its action's last token."""
    decisions, viewers = np.tile(watched.decisions, 2), np.tile(watched.summaries.viewer, 2)
    further = action_tokens(decisions) * np.repeat([0, 1], len(watched.decisions))
    reading = reading_at_decisions(watched.encoding, decisions, viewers, further)
    write_activations(trained, reading, folder / "trained")
    write_activations(untrained, reading, folder / "untrained")
    rows = watched.rows()
    both = rows.loc[np.tile(rows.index, 2)].assign(after_action=further > 0)
    DETAILS.write(both, folder / ROWS_FILE)
