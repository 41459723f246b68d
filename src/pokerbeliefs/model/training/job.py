"""Training from token shards to a saved model, here or under torchrun, which runs this module."""

import hashlib
import logging
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from pydantic import BaseModel
from transformers import PreTrainedModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.core.project import PROJECT, commit
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.record import (
    ModelRecord,
    Series,
    read_record,
    real_hands_seen,
    weights_sha256,
    write_record,
)
from pokerbeliefs.model.sequences import stored_chunks
from pokerbeliefs.model.settings import Recipe
from pokerbeliefs.model.storage import copy_model, save_model
from pokerbeliefs.model.training.checkpoints import Checkpoints
from pokerbeliefs.model.training.curriculum import HandCurriculum
from pokerbeliefs.model.training.kept import (
    CHECKPOINTS,
    HISTORY,
    TRAINED,
    KeptTrainings,
    step_folder,
)
from pokerbeliefs.model.training.processes import process_group, rank
from pokerbeliefs.model.training.trainer import train

logger = logging.getLogger(__name__)


class TrainingJob(BaseModel):
    run: Path
    """The folder that gets `trained/`, `history.parquet` and `kept/`."""
    recipe: Recipe
    shards: list[Path]
    train_on: str
    source: Series | Path
    """Which hands the shards hold: simulated ones, or a file of real ones' `identities`."""
    devices: list[str]
    """One for each process."""


def run_training(job: TrainingJob) -> None:
    """Train, resume or restore: whichever is left to do for these settings, code and hands."""
    training = KeptTrainings(job.run).open(training_key(job))
    if (training / TRAINED).exists():
        if read_record(training / TRAINED) is None:
            raise InputError(f"{training / TRAINED} is damaged: delete it, and run again")
        logger.info("Restored from %s, without training", training / TRAINED)
    elif len(job.devices) == 1:
        _train_and_keep(job, training)
    else:
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        options = ["--local-addr=127.0.0.1", f"--nproc-per-node={len(job.devices)}"]
        arguments = ["-m", __name__, job.model_dump_json(), str(training)]
        subprocess.run([*torchrun, *options, *arguments], check=True)
    copy_model(training / TRAINED, job.run / TRAINED)
    DETAILS.write(
        DETAILS.read_frame(training / HISTORY).assign(run=job.run.name), job.run / HISTORY
    )


def training_key(job: TrainingJob) -> str:
    """A hash of the recipe, the tokens, and the code that can change the weights."""
    recipe = job.recipe.model_dump(mode="json")
    if (start := job.recipe.model.pretrained) and Path(start).is_dir():
        recipe["model"]["pretrained"] = weights_sha256(Path(start))
    code = [code_fingerprint(Path(__file__), part.__name__) for part in (_curriculum, _fit)]
    key = hashlib.sha256(str([recipe, code]).encode())
    for read_chunk in stored_chunks(job.shards):
        chunk = read_chunk()
        key.update(chunk.offsets.data)
        key.update(chunk.tokens.data)
    return key.hexdigest()


def _curriculum(recipe: Recipe, shards: list[Path]) -> HandCurriculum:
    return HandCurriculum(stored_chunks(shards), recipe.examples, recipe.model.context, recipe.seed)


def _fit(
    recipe: Recipe, curriculum: HandCurriculum, device: str, checkpoints: Checkpoints
) -> tuple[PreTrainedModel, pd.DataFrame]:
    learner = new_learner(recipe.model, recipe.seed).to(device)
    history = train(learner, curriculum, recipe.training, recipe.seed, checkpoints)
    return learner.folded(), history


def _train_and_keep(job: TrainingJob, training: Path) -> None:
    curriculum = _curriculum(job.recipe, job.shards)
    record, real_hands = _record(job, curriculum.training_hands)

    def save(model: PreTrainedModel, step: int | None = None) -> None:
        folder = training / TRAINED if step is None else step_folder(training / CHECKPOINTS, step)
        with replacing(folder) as draft:
            save_model(model.cpu(), draft)
            write_record(record.model_copy(update={"step": step}), real_hands, draft)

    checkpoints = Checkpoints(training / CHECKPOINTS, save)
    best, history = _fit(job.recipe, curriculum, job.devices[rank()], checkpoints)
    if rank() == 0:
        DETAILS.write(history, training / HISTORY)
        save(best)


def _record(job: TrainingJob, training_hands: int) -> tuple[ModelRecord, Array]:
    """The model has also seen whatever the one that it starts from saw."""
    record = ModelRecord(
        game=None,
        recipe=job.recipe.model_dump(mode="json"),
        train_on=job.train_on,
        training_hands=training_hands,
        commit=commit(),
    )
    if isinstance(job.source, Series):
        record.game, record.simulated = job.source.game, [job.source]
        real_hands = np.zeros(0, np.uint64)
    else:
        real_hands = np.load(job.source)
    if start := job.recipe.model.pretrained:
        record.recipe["model"]["pretrained"] = start.replace(f"{PROJECT}/", "{project}/")
        earlier = read_record(Path(start))
        if earlier:
            record.simulated += earlier.simulated
            record.earlier_recipes = [earlier.recipe, *earlier.earlier_recipes]
        record.unknown_start = earlier.unknown_start if earlier else start
        real_hands = np.union1d(real_hands, real_hands_seen(Path(start)))
    return record, real_hands


if __name__ == "__main__":
    shared_job = TrainingJob.model_validate_json(sys.argv[1])
    with process_group([torch.device(name) for name in shared_job.devices]):
        logging.basicConfig(format="%(message)s")
        logging.getLogger("pokerbeliefs").setLevel(logging.WARNING if rank() else logging.INFO)
        _train_and_keep(shared_job, Path(sys.argv[2]))
