"""Every GPU measurement: `python -m benchmarks.gpu`. With `--rehearse`, tiny sizes on the CPU.

It ends by running `config/gpu.yaml` in this folder, which leaves `results/gpu/`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch

from benchmarks.timing import line, rates, timed
from benchmarks.workloads import SETTINGS, curriculum_of, hands_seen, probe_set, trained
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.interpret.autoencoder import fit_autoencoder
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations
from pokerbeliefs.probes.fitting import Problem, fit_probes

TINY = {"layers": 2, "width": 32, "heads": 2, "mlp_width": 32}


def stages(device, rehearse):
    """The paper's 87M model, from random weights, in batches that suit a GPU."""
    batch, steps = (8, 10) if rehearse else (256, 200)
    for compiled in [False] if rehearse else [False, True]:
        settings = load_settings(
            PROJECT / "config" / "paper.yaml",
            model={"pretrained": None} | (TINY if rehearse else {}),
            examples={"batch_size": batch, "length_window": 50, "epochs": 1},
            training={"compile": compiled, "validate_every": steps // 2, "patience": None},
            maps={"layers": None},
        )
        curriculum = curriculum_of(settings, int(2 * batch * steps / 0.94))
        model, history = trained(settings, curriculum, device)
        # The first half pays for compiling.
        half = history[["step", "seconds"]].diff().iloc[1]
        work = f"Train {model.num_parameters() / 1e6:.0f}M, compile {compiled}, in hands"
        yield rates(work, 2 * batch * half["step"] / half["seconds"])
    loading = timed(lambda: [curriculum.step(step) for step in range(curriculum.steps)], 1)
    yield rates("The loader alone, in hands", hands_seen(curriculum) / loading.seconds)

    rows = probe_set("decision", "equity_postflop", 100 if rehearse else 4000)
    reading = timed(lambda: list(activations(model, ReadPoints.at_ends(rows.inputs))), 2)
    yield rates("Activations, in decisions", len(rows) / reading.seconds)
    splits = (np.flatnonzero(rows.rows["split"] == split) for split in ("fit", "validation"))
    problem, layers = Problem(rows.labels, None, *splits), reading.answer
    fitting = timed(lambda: fit_probes(layers, problem, "mlp", SETTINGS.probes.fitting, device), 1)
    yield line("MLP probes on all layers", f"{fitting.seconds:.1f} s")
    sizes = {"latents": 8 * settings.model.width, "batch_size": 16 * batch, "steps": 5 * steps}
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
    for measured in stages(torch.device("cpu" if rehearse else "cuda"), rehearse):
        print(measured, flush=True)
    if not rehearse:
        study()
