import shutil
from pathlib import Path

from job import running

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.training.kept import CHECKPOINTS, step_folder

with running(snakemake) as (inputs, output, _):
    step = int(snakemake.wildcards.step)
    source = step_folder(Path(inputs.trained).with_name(CHECKPOINTS), step)
    if not source.is_dir():
        raise InputError(f"probed_steps: there is no {source}; training may have stopped early")
    shutil.copytree(source, output[0], copy_function=shutil.copyfile)
