"""What each head and MLP is worth on the two gaps, and a small set of heads that keeps both.

A gap is measured as erasure measures it, in KL from the ideal prediction. The card gap is at the
viewer's own turns, and the belief gap at its opponents'.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pandas as pd
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.core.probabilities import kl_divergence, log_probabilities
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.studies.circuits.ablation import Ablator, Unit, units_of
from pokerbeliefs.studies.circuits.settings import CircuitSettings
from pokerbeliefs.studies.circuits.sources import attention_shares

GAPS = ("card_gap", "belief_gap")

Units = frozenset[Unit]
Kept = Callable[[Units], Array]
"""From ablated units to draws (gaps, draws) of the share kept of what the whole model closes."""


def find_circuit(
    model: GPT2LMHeadModel,
    watched: Rows,
    baseline_logs: dict[str, Array],
    settings: CircuitSettings,
) -> tuple[list[MetricRow], pd.DataFrame]:
    """Rows of metrics, and the shares kept on validation hands as heads are taken away.

    `baseline_logs` holds the `public_history` baseline for the validation and the test hands.
    """
    is_used = watched.hand_numbers[watched.decisions["hand"]] < pd.Series(watched.splits).map(
        dict(settings.hands)
    )
    fit, validation, test = (
        watched[is_used.to_numpy() & (watched.splits == s)] for s, _ in settings.hands
    )
    ablator, heads = (
        Ablator(model, fit.points()),
        frozenset(u for u in units_of(model) if u.head is not None),
    )
    on_validation, closes_both = shares_kept(ablator, validation, baseline_logs["validation"])
    on_test, _ = shares_kept(ablator, test, baseline_logs["test"])

    path = list(prune(heads, on_validation, settings.candidates))
    enough = (ablated for ablated in path if _surely_kept(on_validation(ablated)) >= settings.keep)
    # A model that closes nothing of a gap has no circuit for it.
    ablated = max(enough, key=len) if closes_both else frozenset()

    generator = np.random.default_rng(seed_sequence(settings.seed, "random heads"))
    ordered = sorted(heads)
    rivals = [
        frozenset(ordered[index] for index in generator.permutation(len(heads))[: len(ablated)])
        for _ in range(settings.random_sets)
    ]
    sets = {
        "trained": [ablated],
        "best_random_heads": [max(rivals, key=lambda each: on_validation(each)[:, 0].min())],
        "random_heads": rivals,
    }
    rows = [*_cost_rows(model, on_test, test), *_set_rows(sets, on_test, test)]
    rows.append(MetricRow(metric="heads_kept", value=len(heads - ablated), n=len(heads)))
    rows += [
        MetricRow(metric="in_circuit", layer=h.layer, unit=h.head, value=h not in ablated, n=1)
        for h in ordered
    ]
    rows += attention_shares(model, test)
    curve = pd.DataFrame([on_validation(each)[:, 0] for each in path], columns=GAPS)
    curve = curve.assign(heads=[len(heads - each) for each in path], keep=settings.keep)
    return keyed(rows, features="trained"), curve


def shares_kept(ablator: Ablator, rows: Rows, baseline_logs: Array) -> tuple[Kept, bool]:
    """And whether the whole model closes some of each gap on these rows."""
    points, bootstrap = rows.points(), rows.bootstrap()
    in_gap = np.column_stack([rows.at_own_turn, ~rows.at_own_turn])

    def divergence(logs: Array) -> Array:
        return bootstrap.sums(kl_divergence(rows.observed.kinds, logs)[:, None] * in_gap).T

    never_updates = log_probabilities(rows.observed.kinds_from_prior)
    whole = divergence(ablator.predict(points, set()))
    closed = divergence(np.where(in_gap[:, :1], baseline_logs[rows.places], never_updates)) - whole

    @cache
    def kept(ablated: Units) -> Array:
        return 1 - (divergence(ablator.predict(points, set(ablated))) - whole) / np.abs(closed)

    return kept, bool((closed[:, 0] > 0).all())


def prune(heads: Units, kept: Kept, candidates: int) -> Iterator[Units]:
    """Ever larger sets to ablate, each with the head that does least harm to the worse gap.

    Only the `candidates` heads that did least harm when last tried are tried again at each step.
    """
    ablated: Units = frozenset()

    def harm(head: Unit) -> float:
        return float(kept(ablated)[:, 0].min() - kept(ablated | {head})[:, 0].min())

    last_harm = {head: harm(head) for head in sorted(heads)}
    yield ablated
    while last_harm:
        tried = {
            head: harm(head) for head in sorted(last_harm, key=last_harm.__getitem__)[:candidates]
        }
        last_harm |= tried
        del last_harm[least := min(tried, key=tried.__getitem__)]
        yield (ablated := ablated | {least})


def _surely_kept(draws: Array) -> float:
    """The low end of the worse gap's interval, since a chosen set looks better than it is."""
    return float(np.percentile(draws[:, 1:], 2.5, axis=1).min())


def _cost_rows(model: GPT2LMHeadModel, kept: Kept, test: Rows) -> Iterator[MetricRow]:
    bootstrap = test.bootstrap()
    for unit in units_of(model):
        key = MetricRow(
            variant="mlp" if unit.head is None else "head", layer=unit.layer, unit=unit.head
        )
        for gap, draws in zip(GAPS, kept(frozenset([unit])), strict=True):
            yield key | bootstrap.estimate(1 - draws, metric=f"{gap}_lost")


def _set_rows(sets: dict[str, list[Units]], kept: Kept, test: Rows) -> Iterator[MetricRow]:
    """Of several sets: the mean, and an interval in which resamples take turns among the sets."""
    bootstrap, worse_gap = test.bootstrap(), {}
    for features, some in sets.items():
        shares = np.stack([[*kept(each), kept(each).min(axis=0)] for each in some])
        turns = np.arange(shares.shape[2])
        draws = shares[turns % len(some), :, turns].T
        draws[:, 0] = shares[:, :, 0].mean(axis=0)
        for gap, own in zip((*GAPS, "worse_gap"), draws, strict=True):
            yield bootstrap.estimate(own, features=features, metric=f"{gap}_kept")
        worse_gap[features] = draws[-1]
        if features != "trained":
            gain = worse_gap["trained"] - worse_gap[features]
            yield bootstrap.estimate(gain, features=features, metric="worse_gap_kept_gain")
