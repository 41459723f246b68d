import re
import subprocess
import time
from pathlib import Path

import pytest
from support import ROOT
from support.workflow import EACH_RULE_ONCE, wait_for

pytestmark = pytest.mark.slurm

SANDBOX = Path(__file__).with_name("slurm-sandbox.sh")
PROMPTLY = (
    "--slurm-init-seconds-before-status-checks=2",
    "--seconds-between-status-checks=1",
)


@pytest.fixture
def slurm(tmp_path_factory):
    state = tmp_path_factory.mktemp("slurm")
    try:
        subprocess.run(["bash", SANDBOX, "start", state], check=True)
        yield
    finally:
        subprocess.run(["bash", SANDBOX, "stop", state], check=True)


def jobs_known():
    """Each job's id, rule, partition, GPUs, megabytes and minutes. Slurm soon forgets old ones."""
    listing = subprocess.check_output(["scontrol", "show", "job", "--oneliner"], text=True)
    jobs = {}
    for line in filter(lambda line: "JobId" in line, listing.splitlines()):
        fields = dict(re.findall(r"(\w+)=(\S*)", line))
        hours, minutes, _ = map(int, fields["TimeLimit"].split(":"))
        jobs[int(fields["JobId"])] = {
            "rule": re.match(r"rule_(.*?)(_wildcards|$)", fields["Comment"])[1],
            "partition": fields["Partition"],
            "gpu": "gpu" in fields.get("TresPerJob", ""),
            "mb": int(fields["MinMemoryNode"].removesuffix("M")),
            "minutes": 60 * hours + minutes,
        }
    return jobs


def on_slurm(lab, *options, **changes):
    partitions = {"cpu_partition": "cpu", "gpu_partition": "gpu"} | changes.pop("slurm", {})
    profile = "--profile", ROOT / "slurm", *PROMPTLY, "--quiet", "rules"
    return lab.start(*options, *profile, slurm=partitions, **changes)


def jobs_until_the_end(process):
    jobs = {}
    try:
        while process.poll() is None:
            jobs |= jobs_known()
            time.sleep(2)
    finally:
        process.kill()
    return jobs | jobs_known()


def test_smoke_runs_on_slurm_and_cancelled_training_resumes(slurm, empty_lab):
    study = EACH_RULE_ONCE | {"examples": {"epochs": 8}}
    process = on_slurm(empty_lab, **study, device="cpu", slurm={"max_minutes": 30})
    wait_for((empty_lab.results / "models/main-seed0/checkpoints/resume.pt").exists, process)
    jobs = jobs_known()
    (training,) = (number for number, job in jobs.items() if job["rule"] == "train")
    subprocess.run(["scancel", str(training)], check=True)
    jobs |= jobs_until_the_end(process)
    assert process.wait() == 0, process.stdout.read()[-6000:]

    assert (empty_lab.results / "figures" / "map_pca.png").exists()
    assert "Resuming from step" in (empty_lab.results / "logs/train/main-seed0.log").read_text()
    first, second = (job for _, job in sorted(jobs.items()) if job["rule"] == "train")
    assert (second["mb"], first["minutes"], second["minutes"]) == (2 * first["mb"], 20, 30)
    assert not any(job["gpu"] or job["partition"] != "cpu" for job in jobs.values())
    assert empty_lab.stale(**study) == {}


def test_training_gets_a_gpu_and_further_attempts_and_says_if_torch_cannot_see_it(slurm, empty_lab):
    """The sandbox's GPU is only a name. Twice the estimate of 0.6 minutes needs a second job."""
    model = "results/smoke/models/main-seed0/trained"
    process = on_slurm(
        empty_lab, model, "--retries=0", examples={"epochs": 25}, slurm={"max_minutes": 1}
    )
    jobs = jobs_until_the_end(process).values()
    assert process.wait() != 0
    log = (empty_lab.results / "logs/train/main-seed0.log").read_text()
    assert "granted a GPU, but torch sees no GPU" in log
    assert {job["rule"] for job in jobs if job["gpu"]} == {"train"}
    assert [job["partition"] for job in jobs if job["gpu"]] == ["gpu"] * 2
