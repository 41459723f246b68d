"""What the predictors said on test rows, as metrics and as tables for figures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.probes.predictors import Predictor
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.probes.scores import scores


def overlap(fitted: ProbeSet, fit: Array, tested: ProbeSet, test: Array) -> MetricRow:
    """How many test inputs the probes also met in fitting. Pooled ones count in any order."""

    def keys(probe_set: ProbeSet, rows: Array) -> list[bytes]:
        inputs = probe_set.inputs[rows]
        split = np.split(inputs.tokens, inputs.offsets[1:-1])
        return [(np.sort(tokens) if probe_set.pooled else tokens).tobytes() for tokens in split]

    met = set(keys(fitted, fit))
    repeats = sum(key in met for key in keys(tested, test))
    return {"analysis": "probe_sets", "metric": "inputs_seen", "value": repeats, "n": len(test)}


@dataclass
class TestPredictions:
    """Every predictor's predictions on one dataset's test rows."""

    probe_set: ProbeSet
    test: Array
    predictors: list[Predictor]
    predicted: list[Array]
    chosen: list[int]

    def metrics(self, plain: bool) -> Iterator[MetricRow]:
        bootstrap = Bootstrap(self.probe_set.rows["hand"].to_numpy()[self.test])
        labels, classes = self.probe_set.labels[self.test], self.probe_set.class_count
        best = {}
        for names, predicted, is_chosen in self._by_layer():
            for metric, draws in scores(bootstrap, labels, predicted, classes, plain).items():
                row = names | bootstrap.estimate(draws, metric=metric)
                if names["layer"] is not None:
                    yield row | {"analysis": "probe_layers"}
                if is_chosen:
                    kept = bootstrap.kept(draws) if names["features"] == "trained" else {}
                    yield row | {"analysis": "probes"} | kept
                    best[names["features"], names["probe"], metric] = draws, names["layer"]

        kinds = [p.probe for p in self.predictors if p.features == "trained"]
        for (control, probe, metric), (control_draws, _) in best.items():
            for kind in kinds:
                if control != "trained" and (probe == kind or probe not in kinds):
                    draws, layer = best["trained", kind, metric]
                    gain = bootstrap.estimate(draws - control_draws, metric=f"{metric}_gain")
                    yield gain | MetricRow(
                        analysis="probe_gains", features=control, probe=kind, layer=layer
                    )

    def tables(self) -> Iterator[pd.DataFrame]:
        labels, classes = self.probe_set.labels[self.test], self.probe_set.classes
        for names, predicted, is_chosen in self._by_layer():
            if names["features"] not in ("trained", "untrained") or labels.ndim > 1:
                continue
            if classes is not None:
                cells = np.bincount(labels * len(classes) + predicted, minlength=len(classes) ** 2)
                table = pd.MultiIndex.from_product([classes, classes], names=["label", "predicted"])
                yield table.to_frame(index=False).assign(count=cells, chosen=is_chosen, **names)
            elif is_chosen:
                table = pd.DataFrame({"label": labels, "predicted": predicted})
                yield table.assign(count=1, chosen=True, **names)

    def _by_layer(self) -> Iterator[tuple[MetricRow, Array, bool]]:
        for predictor, layers, best in zip(
            self.predictors, self.predicted, self.chosen, strict=True
        ):
            names: MetricRow = {"features": predictor.features, "probe": predictor.probe}
            for layer, predicted in enumerate(layers):
                yield (
                    names | {"layer": layer if predictor.layered else None},
                    predicted,
                    layer == best,
                )
