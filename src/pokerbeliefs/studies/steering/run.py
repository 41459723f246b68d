"""Push a concept's reading to a counterfactual value, and see if the predicted action follows.

An edit adds `dose * (counterfactual - true) * direction` at the seat token of the player to act.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metrics import MetricRow, keyed
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.model.editing import EndEdit, edit_ends, unedited_ends
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.stream import activations
from pokerbeliefs.model.vocabulary import ACTION_NAMES, BETTING
from pokerbeliefs.poker.events import BETTING_KINDS
from pokerbeliefs.probes.cases import Cases, Counterfactual
from pokerbeliefs.probes.settings import FitSettings
from pokerbeliefs.studies.steering.directions import concept_directions, random_directions
from pokerbeliefs.studies.steering.settings import SteeringSettings
from pokerbeliefs.studies.steering.side_effects import side_effects

_DEAR_PRICE = 0.3
"""From this part of the pot after it, a call counts as dear."""
_CURVE_POINTS = 8


class Push(NamedTuple):
    features: str
    """A direction's name; or `random` or `wrong_layer`, which take after `trained`."""
    layer: int
    dose: float


def steer(
    model: GPT2LMHeadModel, cases: Cases, settings: SteeringSettings, fitting: FitSettings
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and each action's chance by price and by the value steered to.

    Each direction takes the layer and dose that close the most KL on validation cases.
    """
    known = np.concatenate([cases.rows.of("fit"), cases.rows.of("validation")])
    layers = activations(model, ReadPoints.at_ends(cases.rows[known].inputs()))
    directions = concept_directions(model, layers, cases, fitting)
    validation, test = (
        _Trial.of(model, cases, split, directions, settings.tilt)
        for split in ("validation", "test")
    )

    doses = sorted(set(settings.doses))
    grid = [Push(*key) for key in product(directions, range(1, len(layers)), doses)]
    left = kl_divergence(validation.other.ideal, validation.run(grid)[1:]).mean(axis=1)
    ranked = [grid[index] for index in np.argsort(left, kind="stable")]
    chosen = {name: next(p for p in ranked if p.features == name) for name in directions}
    best = chosen["trained"]
    chosen |= {name: best._replace(features=name) for name in ("random", "wrong_layer")}

    pushes = [push._replace(dose=dose) for push in chosen.values() for dose in doses]
    pushes += [best._replace(layer=layer) for layer in range(1, len(layers)) if layer != best.layer]
    before, *after = test.run(pushes)
    outcomes = dict(zip(pushes, after, strict=True))

    rows = [row for push in pushes for row in test.dose_rows(push, before, outcomes[push])]
    for name, push in chosen.items():
        names = MetricRow(
            analysis="steering", features=name, layer=test.edited_layer(push), dose=push.dose
        )
        rows += [names | row for row in test.rows_by_price(before, outcomes[push])]
        rows.append(names | {"variant": "all", "metric": "dose", "value": push.dose})
        if name in ("trained", "random"):
            followed = slice(settings.followed_rows)
            edit = cases.rows[test.which[followed]], push.layer, test.shifts(push, followed)
            rows += [names | row for row in side_effects(model, *edit)]
    if test.other.inputs is not None:
        told = unedited_ends(model, test.other.inputs)[:, BETTING]
        rows += keyed(test.rows_by_price(before, told), analysis="steering", features="other_cards")
    return rows, test.curves(before, outcomes[best])


@dataclass(frozen=True)
class _Trial:
    """One split's cases, less any whose counterfactual calls for no change."""

    model: GPT2LMHeadModel
    cases: Cases
    which: Array
    other: Counterfactual
    directions: dict[str, Array]
    noise: Array

    @staticmethod
    def of(
        model: GPT2LMHeadModel, cases: Cases, split: str, directions: dict[str, Array], tilt: float
    ) -> "_Trial":
        which = cases.rows.of(split)
        other = cases.counterfactual(which, tilt)
        moved = (other.concept != cases.concept[which]) & (other.ideal != cases.ideal[which]).any(1)
        other = Counterfactual(*(None if part is None else part[moved] for part in other))  # type: ignore[arg-type]
        generator = np.random.default_rng(seed_sequence(0, f"{split} directions"))
        noise = random_directions(len(other.concept), model.config.n_embd, generator)
        return _Trial(model, cases, which[moved], other, directions, noise)

    def edited_layer(self, push: Push) -> int:
        """The wrong layer is whichever end of the model lies farther from the right one."""
        last = self.model.config.n_layer
        if push.features == "wrong_layer":
            return 0 if 2 * push.layer > last else last
        return push.layer

    def shifts(self, push: Push, some: Array | slice) -> Array:
        vector = self.directions.get(push.features, self.directions["trained"])[push.layer]
        if push.features == "random":
            vector = np.linalg.norm(vector) * self.noise[some]
        change = self.other.concept[some] - self.cases.concept[self.which[some]]
        return push.dose * change[:, None] * vector

    def run(self, pushes: list[Push]) -> Array:
        """Log probabilities (1 + pushes, cases, BETTING_KINDS), the unedited ones first."""

        def as_edit(push: Push) -> EndEdit:
            def add(stream: Tensor, batch: Array) -> Tensor:
                return stream + torch.as_tensor(self.shifts(push, batch)).to(stream)

            return self.edited_layer(push), add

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

    def dose_rows(self, push: Push, before: Array, after: Array) -> Iterator[MetricRow]:
        names = MetricRow(analysis="steering_doses", features=push.features, dose=push.dose)
        names |= {"layer": self.edited_layer(push), "variant": f"dose_{push.dose:g}"}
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
