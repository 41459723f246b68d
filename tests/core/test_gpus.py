from contextlib import ExitStack

import pytest
import torch

from pokerbeliefs.core.devices import choose_devices
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.gpus import claim_gpus, visible_gpus


@pytest.mark.parametrize(("granted", "count"), [("", 0), ("-1", 0), ("3", 1), ("GPU-a,GPU-b", 2)])
def test_granted_gpus_are_counted(granted, count, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", granted)
    assert visible_gpus() == count


def test_otherwise_the_driver_is_asked(tmp_path, monkeypatch):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: A'; echo 'GPU 1: B'")
    tool.chmod(0o755)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert visible_gpus() == 2


def test_jobs_spread_over_the_gpus_and_free_them(tmp_path):
    with ExitStack() as first, ExitStack() as others:
        assert claim_gpus(1, 3, tmp_path, first) == [0]
        assert claim_gpus(2, 3, tmp_path, others) == [1, 2]
        first.close()
        assert [claim_gpus(1, 3, tmp_path, others) for _ in range(3)] == [[0], [0], [1]]


def test_a_granted_gpu_is_used_or_its_absence_explained(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_devices("auto", []) == choose_devices("cpu", [0]) == [torch.device("cpu")]
    with pytest.raises(InputError, match="granted a GPU, but torch sees no GPU"):
        choose_devices("auto", [0])
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    assert list(map(str, choose_devices("auto", [1, 3], 2))) == ["cuda:1", "cuda:3"]
    with pytest.raises(InputError, match="training_processes"):
        choose_devices("auto", [1], 2)
