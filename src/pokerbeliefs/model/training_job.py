"""Training from token shards to a saved model, here or under torchrun, which runs this module."""

import hashlib
import logging
import subprocess
import sys
from pathlib import Path

from pydantic import BaseModel

from pokerbeliefs.core.devices import choose_device
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.fingerprint import code_fingerprint, digest
from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.model.checkpoint_folder import claim_folder
from pokerbeliefs.model.curriculum import HandCurriculum
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.processes import process_group, rank
from pokerbeliefs.model.sequences import stored_chunks
from pokerbeliefs.model.settings import Device, Recipe
from pokerbeliefs.model.storage import save_model
from pokerbeliefs.model.trainer import train


class TrainingJob(BaseModel):
    name: str
    recipe: Recipe
    shards: list[Path]
    device: Device
    model_folder: Path
    history_file: Path
    checkpoints: Path


def run_training(job: TrainingJob, processes: int = 1) -> None:
    """Train, resuming only from checkpoints of the same settings, code and data."""
    claim_folder(job.checkpoints, _key(job))
    if processes == 1:
        _train_and_save(job)
        return
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    options = ["--local-addr=127.0.0.1", f"--nproc-per-node={processes}"]
    subprocess.run([*torchrun, *options, "-m", __name__, job.model_dump_json()], check=True)


def _key(job: TrainingJob) -> str:
    parts = [job.recipe.model_dump_json(), code_fingerprint(Path(__file__))]
    start = job.recipe.model.pretrained
    for path in [*job.shards, *(sorted(Path(start).glob("*.safetensors")) if start else [])]:
        with path.open("rb") as file:
            parts.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest("".join(parts))


def _train_and_save(job: TrainingJob) -> None:
    recipe = job.recipe
    hands = stored_chunks(job.shards)
    curriculum = HandCurriculum(hands, recipe.examples, recipe.model.context, recipe.seed)
    learner = new_learner(recipe.model, recipe.seed).to(choose_device(job.device))
    history = train(learner, curriculum, recipe.training, recipe.seed, job.checkpoints)
    if rank() == 0:
        DETAILS.write(history.assign(run=job.name), job.history_file)
        with replacing(job.model_folder) as draft:
            save_model(learner.folded(), draft)


if __name__ == "__main__":
    shared_job = TrainingJob.model_validate_json(sys.argv[1])
    with process_group(choose_device(shared_job.device)):
        logging.basicConfig(format="%(message)s")
        logging.getLogger("pokerbeliefs").setLevel(logging.WARNING if rank() else logging.INFO)
        _train_and_save(shared_job)
