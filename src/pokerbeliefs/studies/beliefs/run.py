"""The stream at the rows that the observer watched, and what linear probes read from it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.model.text_model import TextModel
from pokerbeliefs.probes.experiment import NATURAL, ProbeResults, run_experiment
from pokerbeliefs.probes.extraction import write_stream
from pokerbeliefs.probes.predictors import BELIEF_PLAN
from pokerbeliefs.probes.probe_set import ROWS_FILE, Extracted, StoredStream
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.probes.sampling import labelled
from pokerbeliefs.probes.settings import FitSettings, LabelSettings
from pokerbeliefs.probes.targets import TARGETS, Target
from pokerbeliefs.studies.beliefs.geometry import explain_components
from pokerbeliefs.studies.beliefs.one_hand import choose_opponent, range_table


def extract_observed(
    rows: Rows, trained: CausalModel, untrained: CausalModel, folder: Path
) -> None:
    """Store the stream at each row's seat token, for `open_stream`."""
    # Half precision rounds far below what whitening keeps, but a language model can overflow it.
    dtype = np.float32 if isinstance(trained, TextModel) else np.float16
    write_stream(rows.points(), trained, untrained, folder, dtype=dtype)
    DETAILS.write(rows.keys(), folder / ROWS_FILE)


def decode_beliefs(
    rows: Rows,
    stream: StoredStream,
    target: Target,
    labelling: LabelSettings,
    fitting: FitSettings,
    device: torch.device | None = None,
    ceilings: bool = True,
) -> tuple[ProbeResults, pd.DataFrame]:
    """Probe one target at the seat token of the player to act. Also gives its figure's table."""
    chosen = np.flatnonzero(target.eligible(rows))
    data = Extracted(labelled(rows[chosen], target, labelling), *stream.at(chosen))
    plan = BELIEF_PLAN if ceilings else replace(BELIEF_PLAN, trees=())
    results = run_experiment({"simulated": data}, fitting, device, plan)
    if results.fitted and target is TARGETS["range_169"]:
        followed = choose_opponent(rows[chosen])
        return results, range_table(rows[chosen[followed]], results.decode(data, followed))
    if results.fitted and target is TARGETS["range_classes"]:
        _, layer = results.fitted[NATURAL, "trained", "linear"]
        results.metrics += explain_components(data, layer)
        return results, results.points(data)
    return results, pd.DataFrame()
