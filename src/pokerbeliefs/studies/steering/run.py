"""Push a concept's reading to a counterfactual value, and see if the predicted action follows.

An edit adds `dose * (counterfactual - true) * direction` at the seat token of the player to act.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.interpret.output_edits import OutputEdit, fit_output_edit, temperature_and_bias
from pokerbeliefs.model.editing import EndEdit, edit_ends, unedited_ends
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import CausalModel, activations
from pokerbeliefs.model.vocabulary import ACTION_NAMES, BETTING
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.probes.cases import Cases, Counterfactual
from pokerbeliefs.probes.settings import FitSettings
from pokerbeliefs.studies.steering.directions import (
    as_long_as,
    concept_directions,
    random_directions,
)
from pokerbeliefs.studies.steering.settings import SteeringSettings
from pokerbeliefs.studies.steering.side_effects import side_effects

_DEAR_PRICE = 0.3
"""From this part of the pot after it, a call counts as dear."""
_CURVE_POINTS = 8


class Push(NamedTuple):
    features: str
    """A direction's name; `random`, with the norm of `trained`; or `wrong_layer`."""
    layer: int
    dose: float


def steer(
    model: CausalModel,
    cases: Cases,
    settings: SteeringSettings,
    fitting: FitSettings,
    own: Mapping[str, Array] | None = None,
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and each action's probability by price and by the value steered to.

    The edit and each of its rivals are tuned apart, to close the most KL on validation cases.
    `own` has a user's directions (layers, width), which take the length of ours at each layer.
    """
    known = np.concatenate([cases.rows.of("fit"), cases.rows.of("validation")])
    layers = activations(model, ReadPoints.at_ends(cases.rows[known].inputs()))
    directions = concept_directions(model, layers, cases, fitting)
    directions |= {name: as_long_as(directions["trained"], v) for name, v in (own or {}).items()}
    validation, test = (
        _Trial.of(model, cases, split, directions, settings.tilt)
        for split in ("validation", "test")
    )
    doses, depths = sorted(set(settings.doses)), range(1, len(layers))
    chosen, output_edits = _tuned(validation, doses)

    pushes = [push._replace(dose=dose) for push in chosen.values() for dose in doses]
    best = chosen["trained"]
    pushes += [best._replace(layer=layer) for layer in depths if layer != best.layer]
    before, *after = test.run(pushes)
    by_push = dict(zip(pushes, after, strict=True))
    outcomes = {name: by_push[push] for name, push in chosen.items()}
    changes = temperature_and_bias(test.change)
    outcomes |= {name: edit(before, changes[name]) for name, edit in output_edits.items()}

    rows = [row for push in pushes for row in test.dose_rows(push, before, by_push[push])]
    for name, push in chosen.items():
        key = MetricRow(features=name, layer=push.layer, dose=push.dose)
        rows += keyed(test.rows_by_price(before, outcomes[name]), **key)
        rows.append(key | {"variant": "all", "metric": "dose", "value": push.dose})
        if name in ("trained", "random"):
            followed = slice(settings.followed_rows)
            edit = cases.rows[test.which[followed]], push.layer, test.shifts(push, followed)
            rows += keyed(side_effects(model, *edit), **key)
    rows += test.gains(before, outcomes, ["projected", *(own or {})])
    if test.other.inputs is not None:
        outcomes["other_cards"] = unedited_ends(model, test.other.inputs)[:, BETTING]
    for name in (name for name in outcomes if name not in chosen):
        rows += keyed(test.rows_by_price(before, outcomes[name]), features=name)
    return keyed(rows, analysis="steering"), test.curves(before, by_push[best])


def _tuned(
    validation: "_Trial", doses: list[float]
) -> tuple[dict[str, Push], dict[str, OutputEdit]]:
    last, ideal = validation.model.config.num_hidden_layers, validation.other.ideal
    names = [*validation.directions, "random"]
    grid = [Push(*key) for key in product(names, range(1, last + 1), doses)]
    grid += [Push("trained", 0, dose) for dose in doses]
    before, *after = validation.run(grid)
    ranked = [
        grid[i]
        for i in np.argsort(kl_divergence(ideal, np.stack(after)).mean(axis=1), kind="stable")
    ]
    chosen = {name: next(p for p in ranked if p.features == name and p.layer) for name in names}
    far_end = 0 if 2 * chosen["trained"].layer > last else last
    at_far_end = next(push for push in ranked if push[:2] == ("trained", far_end))
    chosen["wrong_layer"] = at_far_end._replace(features="wrong_layer")
    changes = temperature_and_bias(validation.change)
    return chosen, {
        name: fit_output_edit(before, change, ideal) for name, change in changes.items()
    }


@dataclass(frozen=True)
class _Trial:
    """One split's cases, less any whose counterfactual calls for no change."""

    model: CausalModel
    cases: Cases
    which: Array
    other: Counterfactual
    directions: dict[str, Array]
    noise: Array

    @staticmethod
    def of(
        model: CausalModel, cases: Cases, split: str, directions: dict[str, Array], tilt: float
    ) -> "_Trial":
        which = cases.rows.of(split)
        other = cases.counterfactual(which, tilt)
        moved = (other.concept != cases.concept[which]) & (other.ideal != cases.ideal[which]).any(1)
        other = Counterfactual(*(None if part is None else part[moved] for part in other))  # type: ignore[arg-type]
        generator = np.random.default_rng(seed_sequence(0, f"{split} directions"))
        noise = random_directions(len(other.concept), model.config.hidden_size, generator)
        return _Trial(model, cases, which[moved], other, directions, noise)

    @property
    def change(self) -> Array:
        return self.other.concept - self.cases.concept[self.which]

    def shifts(self, push: Push, some: Array | slice) -> Array:
        vector = self.directions.get(push.features, self.directions["trained"])[push.layer]
        if push.features == "random":
            vector = np.linalg.norm(vector) * self.noise[some]
        return push.dose * self.change[some, None] * vector

    def run(self, pushes: list[Push]) -> Array:
        """Log probabilities (1 + pushes, cases, BETTING_KINDS), the unedited ones first."""

        def as_edit(push: Push) -> EndEdit:
            def add(stream: Tensor, batch: Array) -> Tensor:
                return stream + torch.as_tensor(self.shifts(push, batch)).to(stream)

            return push.layer, add

        inputs = self.cases.rows[self.which].inputs()
        return edit_ends(self.model, inputs, list(map(as_edit, pushes)), BETTING)

    def prices(self) -> dict[str, Array]:
        decisions = self.cases.rows.decisions[self.which]
        price = decisions["to_call"] / (decisions["pot"] + decisions["to_call"])
        free, dear = price == 0, price >= _DEAR_PRICE
        masks = {"free_check": free, "cheap_call": ~free & ~dear, "dear_call": dear}
        return {name: mask for name, mask in masks.items() if mask.any()}

    def scores(self, before: Array, after: Array, mask: Array | slice) -> Iterator[MetricRow]:
        bootstrap, ideal = self.cases.rows[self.which[mask]].bootstrap(), self.other.ideal[mask]
        called_for = ideal - self.cases.ideal[self.which[mask]]
        agrees = (called_for * (np.exp(after[mask]) - np.exp(before[mask]))).sum(axis=1) > 0
        left, whole = (bootstrap.sums(kl_divergence(ideal, logs[mask])) for logs in (after, before))
        yield bootstrap.estimate(bootstrap.means(agrees), metric="edit_agreement")
        yield bootstrap.estimate(1 - left / whole, metric="kl_closed")

    def rows_by_price(self, before: Array, after: Array) -> Iterator[MetricRow]:
        for variant, mask in ({"all": slice(None)} | self.prices()).items():
            yield from keyed(self.scores(before, after, mask), variant=variant)

    def gains(
        self, before: Array, outcomes: dict[str, Array], others: list[str]
    ) -> Iterator[MetricRow]:
        """How much more KL the edit closes than each rival; and the same for some `others`."""
        bootstrap = self.cases.rows[self.which].bootstrap()
        whole, *left = bootstrap.sums(
            kl_divergence(self.other.ideal, np.stack([before, *outcomes.values()])).T
        ).T
        closed = dict(zip(outcomes, 1 - np.array(left) / whole, strict=True))
        metrics = {"trained": "kl_closed_gain"} | {name: f"{name}_gain" for name in others}
        for ours, metric in metrics.items():
            for rival in (name for name in closed if name not in ("trained", ours)):
                yield bootstrap.estimate(
                    closed[ours] - closed[rival], variant="all", features=rival, metric=metric
                )

    def dose_rows(self, push: Push, before: Array, after: Array) -> Iterator[MetricRow]:
        names = MetricRow(analysis="steering_doses", features=push.features, dose=push.dose)
        names |= {"layer": push.layer, "variant": f"dose_{push.dose:g}"}
        return (names | row for row in self.scores(before, after, slice(None)))

    def curves(self, before: Array, after: Array) -> pd.DataFrame:
        sources = {"ideal": self.other.ideal, "edited": np.exp(after), "unedited": np.exp(before)}
        tables = []
        for (price, mask), (source, probabilities) in product(
            self.prices().items(), sources.items()
        ):
            table = pd.DataFrame(probabilities[mask], columns=ACTION_NAMES[:BETTING_KINDS])
            table["concept"] = self.other.concept[mask]
            bins = pd.qcut(table["concept"], _CURVE_POINTS, labels=False, duplicates="drop")
            tables.append(table.groupby(bins.to_numpy()).mean().assign(price=price, source=source))
        return pd.concat(tables, ignore_index=True)
