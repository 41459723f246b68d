"""Every job that takes a `device`, on one that refuses what CUDA would refuse."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
from support import ROOT


def python(*arguments, folder=None):
    variables = os.environ | {"PYTHONPATH": str(ROOT / "tests"), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def test_every_job_runs_on_the_device_and_scores_as_on_the_cpu(finished, lab):
    configs = ROOT / "config" / "smoke.yaml", "smoke.yaml"
    done = python("-m", "support.pretend_jobs", ROOT / "Snakefile", *configs, folder=lab.folder)
    assert done.returncode == 0, done.stderr[-6000:]
    outcomes = json.loads(done.stdout.splitlines()[-1])
    assert set(outcomes.values()) == {"ran"}, (outcomes, done.stderr[-6000:])
    assert {"train", "evaluate", "activations", "probe", "steering", "hand_pages"} <= set(outcomes)
    for table in ("evaluation/main-seed0.parquet", "interpret/main-seed0/erasure.parquet"):
        on_cpu, on_device = (pd.read_parquet(each.results / table) for each in (finished, lab))
        assert np.allclose(on_device["value"], on_cpu["value"], atol=0.01)


def test_the_device_refuses_what_cuda_refuses():
    code = """
import pytest, torch
from support.pretend_device import DEVICE, pretending
with pretending():
    here, there = torch.ones(3), torch.ones(3, device=DEVICE)
    assert (there * torch.tensor(2.0))[torch.tensor([0])].cpu().tolist() == [2]
    for mixing in (lambda: here + there, lambda: here[there.long()], there.numpy):
        pytest.raises((RuntimeError, TypeError), mixing)
"""
    done = python("-c", code)
    assert done.returncode == 0, done.stderr
