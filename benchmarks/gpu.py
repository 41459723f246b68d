"""Every GPU measurement: `python -m benchmarks.gpu`. With `--rehearse`, tiny sizes on the CPU.

It ends by running `config/gpu.yaml` in this folder, which leaves `results/gpu/`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch

from benchmarks.models import stock_training
from benchmarks.timing import line, rates, timed
from benchmarks.workloads import SEED, SETTINGS, curriculum_of, probe_set, trained
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.interpret.autoencoder import fit_autoencoder
from pokerbeliefs.model.encoding import encode, fits_context
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations
from pokerbeliefs.probes.fitting import Problem, fit_probes

TINY = {"layers": 2, "width": 64, "heads": 2, "mlp_width": 32}
RECIPES = {
    "config/config.yaml": 1000,
    "resources/reference/training.yaml": 600,
    "config/paper.yaml": 400,
}


def training(overlay, steps, device, rehearse):
    """A recipe as it is, but from random weights, beside transformers with as many hands a step."""
    changes = {"model": {"pretrained": None}, "examples": {"epochs": 1, "most_steps": steps}}
    changes |= {"training": {"validate_every": steps // 2, "patience": None}}
    if rehearse:
        changes["model"] |= TINY
        changes["examples"] |= {"batch_size": 8, "validation_share": 0.05}
        changes["training"] |= {"compile": False}
    settings = load_settings(PROJECT / overlay, **changes, maps={"layers": None})
    batch = settings.examples.batch_size * settings.examples.accumulation
    model, history = trained(settings, curriculum_of(settings, int(1.1 * batch * steps)), device)
    # The first half pays for compiling, and for recording most of the graphs.
    half = history[["step", "seconds"]].diff().iloc[1]
    hands = encode(simulate(settings.game, batch * steps // 4, SEED)).sequences
    hands = hands[fits_context(hands, settings.model.context)]
    seconds = stock_training(settings.model, hands, batch, device)[1]
    work = f"Train {overlay}, {model.num_parameters() / 1e6:.2g}M, in hands"
    theirs = batch / np.median(seconds)
    return model, rates(work, batch * half["step"] / half["seconds"], "transformers", theirs)


def stages(device, rehearse):
    """After training, they use the paper's model of 86M parameters."""
    for overlay, steps in RECIPES.items():
        model, measured = training(overlay, 12 if rehearse else steps, device, rehearse)
        yield measured

    device = model.device
    rows = probe_set("decision", "equity_postflop", 100 if rehearse else 4000)
    reading = timed(lambda: list(activations(model, ReadPoints.at_ends(rows.inputs))), 2)
    yield rates("Activations, in decisions", len(rows) / reading.seconds)
    splits = (np.flatnonzero(rows.rows["split"] == split) for split in ("fit", "validation"))
    problem, layers = Problem(rows.labels, None, *splits), reading.answer
    fitting = timed(lambda: fit_probes(layers, problem, "mlp", SETTINGS.probes.fitting, device), 1)
    yield line("MLP probes on all layers", f"{fitting.seconds:.1f} s")
    batch, steps = (128, 50) if rehearse else (4096, 500)
    sizes = {"latents": 8 * model.config.hidden_size, "batch_size": batch, "steps": steps}
    coder = SETTINGS.autoencoder.model_copy(update=sizes)
    coding = timed(lambda: fit_autoencoder(layers[-2], coder, device), 1)
    yield rates("Autoencoder, in rows", coder.batch_size * coder.steps / coding.seconds)


def study():
    command = Path(sys.executable).with_name("pokerbeliefs")
    subprocess.run([command, "run", "-c", "all", "--configfile", "config/gpu.yaml"], check=True)
    history = DETAILS.read_frame(Path("results/gpu/models/main-seed0/history.parquet"))
    print(f"config/gpu.yaml trained in {history['seconds'].iloc[-1] / 60:.1f} minutes")
    print(Path("results/gpu/summary.txt").read_text())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--rehearse", action="store_true")
    rehearse = parser.parse_args().rehearse
    if not (rehearse or torch.cuda.is_available()):
        parser.error("torch finds no GPU")
    print("A rehearsal on the CPU" if rehearse else torch.cuda.get_device_name())
    for measured in stages("cpu" if rehearse else "cuda", rehearse):
        print(measured, flush=True)
    if not rehearse:
        study()
