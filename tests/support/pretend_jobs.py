"""In a finished experiment, rerun a job of each rule that takes a `device` on the pretend GPU.

Arguments: the Snakefile, then the overlays. It prints what became of each rule, as JSON.
"""

import json
import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

from snakemake.api import SnakemakeApi
from snakemake.settings.types import ConfigSettings, ResourceSettings

from pokerbeliefs.core import devices
from pokerbeliefs.probes import one_pass
from support.pretend_device import DEVICE, OnDevice, pretending


def jobs_with_a_device(snakefile, overlays):
    with SnakemakeApi() as api:
        config = ConfigSettings(configfiles=overlays)
        chosen = api.workflow(ResourceSettings(cores=1), config, snakefile=snakefile)
        chosen.dag()
        workflow = chosen._workflow
        workflow._prepare_dag(forceall=False, ignore_incomplete=True, lock_warn_only=True)
        workflow._build_dag()
        jobs = sorted(workflow.dag.jobs, key=lambda job: str(job.output))
        parts = ("input", "output", "params", "wildcards", "log", "threads", "resources")
        return {
            job.name: (
                Path(str(job.rule.basedir), job.rule.script),
                SimpleNamespace(rule=job.name, **{part: getattr(job, part) for part in parts}),
            )
            for job in jobs
            if "device" in dict(job.params.items())
        }


def rerun(script, job):
    for output in map(Path, job.output):
        if output.is_dir():
            shutil.rmtree(output)
    if job.rule == "train":
        shutil.rmtree(Path(job.output.trained).with_name("kept"))
    sys.path.insert(0, str(script.parent))
    OnDevice.made = 0
    try:
        with pretending():
            runpy.run_path(str(script), {"snakemake": job})
    except SystemExit:
        return "failed"
    return "ran" if OnDevice.made else "ignored its device"


if __name__ == "__main__":
    snakefile, *overlays = map(Path, sys.argv[1:])
    devices.choose_devices = lambda *_: [DEVICE]
    one_pass.cache_entry = Path  # An empty cache, in the working folder, so that rivals are fitted.
    jobs = jobs_with_a_device(snakefile, overlays)
    # Training goes last, so that the others read the model that the CPU's results came from.
    order = sorted(jobs, key=lambda rule: rule == "train")
    print(json.dumps({rule: rerun(*jobs[rule]) for rule in order}))
