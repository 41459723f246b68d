from pathlib import Path

import numpy as np
from job import paths, running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.hands.baselines import predict_actions
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.probes.loading import load_observed_rows
from pokerbeliefs.studies.circuits.run import find_circuit

with running(snakemake) as (inputs, output, params):
    rows = load_observed_rows(inputs, params.observed, params.context, params.agents)
    # The stored baseline has no predictions for validation hands, so its trees are refitted.
    fit = read_hands(*paths(inputs.trees_fit), most=params.baseline_hands)
    stopping = read_hands(*paths(inputs.trees_validation), most=params.baseline_hands // 5 + 1)
    scored = {split: rows.hands[rows.hand_splits == split] for split in ("validation", "test")}
    odds = predict_actions("public_history", fit, stopping, scored.values())
    parts = np.split(odds, [np.count_nonzero(scored["validation"].events["kind"] < BETTING_KINDS)])

    model, baseline_logs = (
        load_model(inputs.trained, params.device),
        dict(zip(scored, parts, strict=True)),
    )
    metrics, curve = find_circuit(model, rows, baseline_logs, params.circuits)
    write_metrics(metrics, output.metrics, analysis="circuits", site="decision", **params.key)
    DETAILS.write(curve, Path(output.details))
