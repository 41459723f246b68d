"""Probes at the site `authors`: fitted and scored for plain accuracy, as in the paper's code."""

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.predictors import ProbePlan
from pokerbeliefs.probes.probe_set import Extracted, ProbeSet
from pokerbeliefs.probes.settings import FitSettings

_PLAN = ProbePlan(("linear", "mlp"), plain=True)


def probe_as_authors(
    target: str,
    probe_set: ProbeSet,
    layers: dict[str, list[Array]],
    fitting: FitSettings,
    device: torch.device | None = None,
) -> list[MetricRow]:
    """`layers` are `mean_hidden_states`, by model. Only the MLP of rank has two hidden layers."""
    if target != "hand_rank_4":
        fitting = fitting.model_copy(update={"hidden_layers": 1})
    data = Extracted(probe_set, layers, next_token=np.zeros((len(probe_set), 0)))
    results = run_experiment({"simulated": data}, fitting, device, _PLAN)
    return keyed(results.metrics, site="authors", target=target)
