from pathlib import Path

from job import paths, running

from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.storage import load_model, save_model
from pokerbeliefs.model.training.job import TrainingJob, run_training

with running(snakemake) as (inputs, output, params):
    job = TrainingJob(
        run=Path(output.trained).parent,
        recipe=params.recipe,
        shards=paths(inputs.shards),
        train_on=params.train_on,
        source=params.series or Path(inputs.real_hands),
        devices=list(map(str, params.devices)),
    )
    run_training(job)
    save_model(untrained_twin(load_model(output.trained)), Path(output.untrained))
