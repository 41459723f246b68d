"""Time to the same probe scores: our recipe, and the paper's at the same size."""

import numpy as np
import torch

from benchmarks.timing import line
from benchmarks.workloads import SETTINGS, curriculum_of, probe_set, trained
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations
from pokerbeliefs.model.training.checkpoints import Checkpoints
from pokerbeliefs.probes.fitting import Problem, fit_probes

OUR_HANDS = 12_000
PATIENCE = 10
"""The paper's recipe gets this many times our training time."""
STEPS_BETWEEN_LOOKS = 100


def equity_r(model, rows):
    """Of the best layer's linear probe."""
    fit, validation, test = (
        np.flatnonzero(rows.rows["split"] == split) for split in ("fit", "validation", "test")
    )
    problem = Problem(rows.labels, None, fit, validation)
    layers = list(activations(model, ReadPoints.at_ends(rows.inputs)))
    outputs = fit_probes(layers, problem, "linear", SETTINGS.probes.fitting).outputs(layers, test)
    return np.nanmax(
        [np.corrcoef(p, rows.labels[test])[0, 1] for p in problem.predictions(outputs)]
    )


def run(scratch):
    torch.set_num_threads(1)
    rows = probe_set("decision", "equity_postflop", 600)
    model, history = trained(SETTINGS, curriculum_of(SETTINGS, OUR_HANDS))
    ours, goal = history["seconds"].iloc[-1], equity_r(model, rows)

    size = SETTINGS.model.model_dump(include={"layers", "width", "heads", "mlp_width", "context"})
    paper = load_settings(PROJECT / "config" / "paper.yaml", model=size | {"pretrained": None})
    curriculum, theirs, best = curriculum_of(paper, 10 * OUR_HANDS), 0, 0
    curriculum.steps = 0
    while best < goal and theirs < PATIENCE * ours:
        # Its rate is constant, so it can resume with a later last step.
        curriculum.steps += STEPS_BETWEEN_LOOKS
        model, history = trained(paper, curriculum, checkpoints=Checkpoints(scratch))
        theirs, best = history["seconds"].iloc[-1], max(best, equity_r(model, rows))
    ratio = f"{'over ' * bool(best < goal)}{theirs / ours:.1f}x"
    work = f"Train until post-flop equity has r = {goal:.2f}"
    yield line(work, f"{ours:.0f} s", "the paper's recipe", f"{best:.2f} in {theirs:.0f} s", ratio)
