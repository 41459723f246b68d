"""A probe experiment: fit the probes and their controls, choose layers, and score on test rows."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.probes.fitting import Problem
from pokerbeliefs.probes.predictions import TestPredictions, overlap
from pokerbeliefs.probes.predictors import Predictor, ProbePlan, fit_predictors, usual_plan
from pokerbeliefs.probes.probe_set import Extracted, ProbeSet
from pokerbeliefs.probes.probes import Probes
from pokerbeliefs.probes.rows import LEAST_ROWS
from pokerbeliefs.probes.settings import FitSettings

NATURAL = "natural"
"""The variant of a set that is not balanced. Balanced ones are `percentile_40` and the like."""
LESS_PRIOR = "less_prior"
"""The variant of a target of the posterior in which what the prior tells is taken out."""


@dataclass
class ProbeResults:
    metrics: list[MetricRow] = field(default_factory=list)
    """`probe_layers`: every layer. `probes`: the chosen one. `probe_gains`: over each control."""
    predictions: list[pd.DataFrame] = field(default_factory=list)
    """`label`, `predicted` and `count`: confusion counts for classes, single rows for numbers."""
    fitted: dict[tuple[str, str, str], tuple[Predictor, int]] = field(default_factory=dict)
    """Each predictor and its chosen layer, by variant, features and kind of probe."""

    def decode(self, data: Extracted, rows: Array, features: str = "trained") -> Array:
        """What the linear probe of an unbalanced set reads at its chosen layer."""
        predictor, layer = self.fitted[NATURAL, features, "linear"]
        return predictor.predict(data, rows)[layer]

    def points(self, data: Extracted) -> pd.DataFrame:
        """The test rows' `label_0` onward, beside `decoded_0` onward, for both models."""
        test = _rows(data.probe_set, "test", None)
        labels = pd.DataFrame(data.probe_set.labels[test]).add_prefix("label_")
        return pd.concat(
            labels.join(pd.DataFrame(self.decode(data, test, name)).add_prefix("decoded_")).assign(
                features=name
            )
            for name in data.layers
        )

    def probes(self) -> dict[tuple[str, str], Probes]:
        """The trained model's probes, by variant and kind."""
        return {
            (variant, kind): predictor.weights
            for (variant, features, kind), (predictor, _) in self.fitted.items()
            if features == "trained" and predictor.weights is not None
        }


def run_experiment(
    datasets: dict[str, Extracted],
    settings: FitSettings,
    device: torch.device | None = None,
    plan: ProbePlan | None = None,
) -> ProbeResults:
    """Fit on the first dataset's `fit` and `validation` rows; score on every one's `test` rows."""
    home = next(iter(datasets.values())).probe_set
    results, plan = ProbeResults(), plan or usual_plan(home.pooled)
    if len(home) >= LEAST_ROWS and np.allclose(home.labels, home.labels[0], rtol=0, atol=1e-6):
        row = MetricRow(analysis="probe_sets", metric="constant_label", value=1, n=len(home))
        return ProbeResults([row | {"dataset": name} for name in datasets])
    for percentile in home.percentiles or (None,):
        variant = NATURAL if percentile is None else f"percentile_{percentile}"
        _run_variant(datasets, variant, percentile, plan, settings, device, results)
    if home.prior is not None:
        updates = {
            name: _less_prior(data) for name, data in datasets.items() if len(data.probe_set)
        }
        _run_variant(updates, LESS_PRIOR, None, plan, settings, device, results)
    return results


def _less_prior(data: Extracted) -> Extracted:
    """Numbers less the prior's. Of classes, only the rows in which the prior's is another."""
    whole = data.probe_set
    if whole.classes is None:
        return replace(data, probe_set=replace(whole, labels=whole.labels - whole.prior))
    splits = whole.rows["split"].where(whole.labels != whole.prior, "left out")
    return replace(data, probe_set=replace(whole, rows=whole.rows.assign(split=splits)))


def _run_variant(
    datasets: dict[str, Extracted],
    variant: str,
    percentile: int | None,
    plan: ProbePlan,
    settings: FitSettings,
    device: torch.device | None,
    results: ProbeResults,
) -> None:
    home = next(iter(datasets.values()))
    problem = _problem(home.probe_set, percentile)._replace(plain=plan.plain)
    predictors = list(fit_predictors(home, problem, plan, settings, device))
    # Controls choose their own best layer too.
    chosen = [problem.best_layer(p.predict(home, problem.validation)) for p in predictors]
    for predictor, layer in zip(predictors, chosen, strict=True):
        results.fitted[variant, predictor.features, predictor.probe] = predictor, layer
    for name, data in datasets.items():
        if len(test := _rows(data.probe_set, "test", percentile)):
            where = MetricRow(dataset=name, variant=variant, percentile=percentile)
            predicted = [predictor.predict(data, test) for predictor in predictors]
            on_test = TestPredictions(data.probe_set, test, predictors, predicted, chosen)
            seen = overlap(home.probe_set, problem.fit, data.probe_set, test)
            results.metrics += keyed([*on_test.metrics(plan.plain), seen], **where)
            results.predictions += [table.assign(**where) for table in on_test.tables()]


def _rows(probe_set: ProbeSet, split: str, percentile: int | None) -> Array:
    wanted = probe_set.rows["split"] == split
    if percentile is not None:
        wanted &= probe_set.rows["percentile"] <= percentile
    return np.flatnonzero(wanted)


def _problem(probe_set: ProbeSet, percentile: int | None) -> Problem:
    fit, validation = (_rows(probe_set, split, percentile) for split in ("fit", "validation"))
    if min(len(fit), len(validation)) < LEAST_ROWS:
        raise InputError("too few rows to fit a probe: raise hands.fit and hands.validation")
    return Problem(probe_set.labels, probe_set.class_count, fit, validation)
