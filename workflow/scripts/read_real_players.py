from pathlib import Path

import numpy as np
from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.splitting import identities
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.hands.unseen import Seen
from pokerbeliefs.model.record import real_hands_seen
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.poker.agents import fitted_population
from pokerbeliefs.probes.settings import SPLITS
from pokerbeliefs.studies.answers.run import load_answerers
from pokerbeliefs.studies.real_play.run import score_model

with running(snakemake) as (inputs, output, params):
    splits = {split: read_hands(Path(inputs[split])) for split in SPLITS}
    seen = Seen(real_hands_seen(Path(inputs.trained)), params.simulated).real_at_any_remove()
    splits["test"] = splits["test"][~np.isin(identities(splits["test"]), seen)]
    model, answerers = load_model(inputs.trained, params.device), {}
    if inputs.network:
        answerers = load_answerers(model, Path(inputs.network))
    fitted = fitted_population(Path(inputs.policy))
    metrics = score_model(model, answerers, splits, fitted, params.context, params.seed)
    write_metrics(metrics, output[0], **params.key | {"dataset": snakemake.wildcards.real})
