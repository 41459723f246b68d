"""How well a model predicts play: its losses, the card gap that it closes, and its legal share."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import torch
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.chances import log_probabilities
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metrics import Row
from pokerbeliefs.hands.action_trees import street_groups
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import cards_are_known, is_betting, replay
from pokerbeliefs.model.encoding import Encoding, encode, fits_context
from pokerbeliefs.model.examples import make_batch
from pokerbeliefs.model.gradients import sequence_losses
from pokerbeliefs.model.moves import action_losses, sampled_moves_are_legal
from pokerbeliefs.model.network import Learner
from pokerbeliefs.model.settings import ExampleSettings

_VIEWS = {"open": 0.0, "seat": 1.0}
_OBJECTIVES = {"next_token": 0.0, "infill": 1.0}
_BATCH = 64


def evaluate(
    model: GPT2LMHeadModel,
    hands: Hands,
    blind: Array,
    population: Array | None,
    sampled_moves: int,
    context: int,
) -> Iterator[Row]:
    """Rows of metrics, over the betting decisions of players whose cards are known.

    `blind` is the `action_counts` baseline's prediction for these hands. The floor, and so the
    card gap, needs the `population` of styles that played them; for real hands pass None.
    Hands longer than `context` are left out, so give models that you compare the same.
    """
    played = replay(hands)
    encoding = encode(hands, played)
    fits = fits_context(encoding.sequences, context)
    yield {"metric": "hands_too_long", "value": np.count_nonzero(~fits), "n": len(hands)}

    decisions = played.decisions[is_betting(played.decisions)]
    rows = np.flatnonzero(cards_are_known(decisions) & fits[decisions["hand"]])
    if not len(rows):
        return
    decisions = decisions[rows]
    taken = np.arange(len(decisions)), decisions["kind"]
    losses = {
        "trained": action_losses(model, encoding, decisions),
        "blind": -blind[rows][taken],
    }
    if population is not None:
        losses["floor"] = -log_probabilities(predict_from_cards(decisions, population))[taken]
    where = {"site": "decision", "target": "action"}
    yield from (where | row for row in _loss_rows(losses, decisions))
    yield from (where | row for row in _legal_rows(model, encoding, decisions, sampled_moves))


def _loss_rows(losses: dict[str, Array], decisions: Array) -> Iterator[Row]:
    for variant, chosen in street_groups(decisions["street"]).items():
        bootstrap = Bootstrap(decisions["hand"][chosen])
        means = {name: bootstrap.means(loss[chosen]) for name, loss in losses.items()}
        statistics = {(name, "log_loss"): draws for name, draws in means.items()}
        if "floor" in means:
            closed = (means["blind"] - means["trained"]) / (means["blind"] - means["floor"])
            statistics["trained", "card_gap_closed"] = closed
        for (features, metric), draws in statistics.items():
            names = {"variant": variant, "features": features, "metric": metric}
            yield names | bootstrap.estimate(draws)


def _legal_rows(
    model: GPT2LMHeadModel, encoding: Encoding, decisions: Array, count: int
) -> Iterator[Row]:
    generator = np.random.default_rng(0)
    decisions = decisions[generator.permutation(len(decisions))[:count]]
    bootstrap = Bootstrap(decisions["hand"])
    for variant, legal in sampled_moves_are_legal(model, encoding, decisions, generator).items():
        names = {"variant": variant, "features": "trained", "metric": "legal_share"}
        yield names | bootstrap.estimate(bootstrap.means(legal))


def token_losses(
    model: GPT2LMHeadModel, hands: Hands, settings: ExampleSettings, context: int
) -> Iterator[Row]:
    """The training loss on other hands, for each view and objective apart."""
    sequences = encode(hands).sequences
    sequences = sequences[fits_context(sequences, context)]
    sequences = sequences[np.argsort(sequences.lengths, kind="stable")]
    if not len(sequences):
        return
    learner, bootstrap = Learner(model), Bootstrap(np.arange(len(sequences)))
    for (view, seat_share), (objective, infill_share) in product(
        _VIEWS.items(), _OBJECTIVES.items()
    ):
        mix = settings.model_copy(update={"infill_share": infill_share})
        generator = np.random.default_rng(0)
        batches = [
            make_batch(sequences[start : start + _BATCH], mix, seat_share, generator)
            for start in range(0, len(sequences), _BATCH)
        ]
        with torch.no_grad():
            losses = torch.cat([sequence_losses(learner, batch) for batch in batches]).cpu().numpy()
        weights = np.concatenate([batch.weights.sum(axis=1) for batch in batches])
        names = {"variant": f"{view}_{objective}", "features": "trained", "metric": "token_loss"}
        yield names | bootstrap.estimate(bootstrap.sums(losses) / bootstrap.sums(weights))
