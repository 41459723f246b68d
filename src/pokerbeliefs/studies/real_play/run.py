"""Real players' cards and actions as each reader foresees them, on sittings that none has seen."""

import warnings
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from pokerbeliefs.beliefs.observer import Observer, OnlyAModelWarning
from pokerbeliefs.beliefs.ranges import holding_numbers, possible_holdings
from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.core.probabilities import log_probabilities
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.baselines import fit_baseline, street_groups
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.play_style import play_statistics
from pokerbeliefs.hands.replay import cards_are_known, is_betting
from pokerbeliefs.hands.showdown_cards import dealt_face_up
from pokerbeliefs.hands.simulation import play
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.poker.agents import Population
from pokerbeliefs.poker.cards import NO_CARD, UNKNOWN
from pokerbeliefs.probes.rows import LEAST_ROWS, Rows, betting_rows
from pokerbeliefs.studies.answers.moments import Moments, opponents_actions, true_ranges
from pokerbeliefs.studies.answers.run import Answerer
from pokerbeliefs.studies.answers.scores import as_logs
from pokerbeliefs.studies.evaluation.moves import action_losses

_SIMULATED_HANDS = 50_000
_CHUNK_ROWS = 2000


def score_policies(
    splits: Mapping[str, Hands], populations: Mapping[str, Population], seed: int
) -> list[MetricRow]:
    """The first of `populations` beside the others, trees that see no cards, and the real table."""
    rows = _test_rows(splits["test"])
    losses = {name: _policy_losses(rows, each) for name, each in populations.items()}
    readers = {name: partial(_observed, each) for name, each in populations.items()}
    metrics = [
        *_ranges_read(rows, readers, seed),
        *_actions_foreseen(rows, losses | _blind_losses(splits, rows)),
        *keyed(play_statistics(splits["test"]), features="real_players"),
    ]
    setups = np.resize(splits["test"].setups, _SIMULATED_HANDS)
    for name, population in populations.items():
        metrics += keyed(play_statistics(play(setups, population, seed, "style")), features=name)
    return keyed(metrics, analysis="policy")


def score_model(
    model: CausalModel,
    answerers: Mapping[str, Answerer],
    splits: Mapping[str, Hands],
    fitted: Population,
    context: int,
    seed: int,
) -> list[MetricRow]:
    """`answerers` has `trained` first, or is empty for a model that was never asked."""
    if not len(rows := _test_rows(splits["test"], context)):
        return []
    losses = {"trained": action_losses(model, rows), "fitted_policy": _policy_losses(rows, fitted)}
    metrics = list(_actions_foreseen(rows, losses | _blind_losses(splits, rows)))
    if answerers:
        readers: dict[str, Answerer] = {**answerers, "fitted_policy": partial(_observed, fitted)}
        metrics += _ranges_read(rows, readers, seed)
    return keyed(metrics, analysis="real_play")


def _test_rows(hands: Hands, context: int | None = None) -> Rows:
    """Decisions with known cards, in hands whose boards are known to the end."""
    rows = betting_rows({"test": hands}, context)
    blank = rows.history["hand"][(rows.history["board"] == UNKNOWN).any(axis=1)]
    return rows[cards_are_known(rows.decisions) & ~np.isin(rows.decisions["hand"], blank)]


def _policy_losses(rows: Rows, population: Population) -> Array:
    """A policy reads the others' actions too, but not their cards, so any will do for those."""
    every = rows.history[is_betting(rows.history)]
    every["hole"][~cards_are_known(every)] = 0, 1
    every["board"][(every["board"] == UNKNOWN).any(axis=1)] = NO_CARD
    predicted = predict_from_cards(every, population)[rows.places, rows.decisions["kind"]]
    return -log_probabilities(predicted)


def _blind_losses(splits: Mapping[str, Hands], rows: Rows) -> dict[str, Array]:
    logs = fit_baseline("public_history", splits["fit"], splits["validation"])([rows.hands])
    return {"public_history": -logs[rows.places, rows.decisions["kind"]]}


def _observed(population: Population, moments: Moments) -> Array:
    with warnings.catch_warnings(action="ignore", category=OnlyAModelWarning):
        observer = Observer(moments.rows.hands, population)
    return as_logs(true_ranges(moments.rows, observer)[1])


def _ranges_read(rows: Rows, readers: Mapping[str, Answerer], seed: int) -> Iterator[MetricRow]:
    """Nats over the prior on the cards held, from one random seat whose own cards are known."""
    lots = np.random.default_rng(seed_sequence(seed, "viewers")).random(rows.hands.styles.shape)
    viewers = (lots * dealt_face_up(rows.hands)).argmax(axis=1)
    rows = opponents_actions(rows.seen_from(viewers[rows.decisions["hand"]]))
    if len(rows) < LEAST_ROWS:  # A player's own history gives no opponent's cards.
        return
    gains: dict[str, list[Array]] = {name: [] for name in readers}
    for start in range(0, len(rows), _CHUNK_ROWS):
        moments = Moments(some := rows[start : start + _CHUNK_ROWS], after_action=True)
        held = np.arange(len(some)), holding_numbers(some.decisions["hole"])
        prior = -np.log(possible_holdings(moments.seen).sum(axis=1))
        for name, read in readers.items():
            gains[name].append(read(moments)[held] - prior)
    yield from _by_street(
        rows, {n: np.concatenate(each) for n, each in gains.items()}, "nats_gained", 1
    )


def _actions_foreseen(rows: Rows, losses: Mapping[str, Array]) -> Iterator[MetricRow]:
    return _by_street(rows, losses, "action_loss", -1)


def _by_street(
    rows: Rows, values: Mapping[str, Array], metric: str, sign: int
) -> Iterator[MetricRow]:
    """Each one's mean, and by how much the first is better. `sign` is -1 if less is better."""
    for variant, chosen in street_groups(rows.decisions["street"]).items():
        bootstrap = rows[chosen].bootstrap()
        means = {name: bootstrap.means(each[chosen]) for name, each in values.items()}
        for place, (name, draws) in enumerate(means.items()):
            key = MetricRow(variant=variant, features=name)
            yield key | bootstrap.estimate(draws, metric=metric)
            if place:
                gain = sign * (next(iter(means.values())) - draws)
                yield key | bootstrap.estimate(gain, metric=f"{metric}_gain")
