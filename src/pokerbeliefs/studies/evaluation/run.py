"""How well a model predicts play: its losses, the card gap that it closes, and its legal share."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.metrics import keyed
from pokerbeliefs.core.probabilities import log_probabilities
from pokerbeliefs.hands.baselines import street_groups
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.replay import cards_are_known
from pokerbeliefs.model.encoding import encode, fits_context
from pokerbeliefs.model.network import Learner
from pokerbeliefs.model.settings import ExampleSettings
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.model.text_model import TextModel
from pokerbeliefs.model.training.examples import make_batch
from pokerbeliefs.model.training.gradients import sequence_losses
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.studies.evaluation.moves import action_losses, sampled_moves_are_legal
from pokerbeliefs.studies.evaluation.whole_hands import is_legal, is_well_formed, sample_hands

_VIEWS = {"open": 0.0, "seat": 1.0}
_OBJECTIVES = {"next_token": 0.0, "infill": 1.0}
_BATCH = 64


def evaluate(
    model: CausalModel, rows: Rows, baselines: dict[str, Array], sampled_moves: int
) -> list[MetricRow]:
    """Scores over the betting rows of players whose cards are known.

    `baselines` are the predictions for their hands of `public_history` and of any other rival. The
    floor, and so the card gap, needs rows that know their `agents`.
    """
    if not len(rows := rows[cards_are_known(rows.decisions)]):
        return []
    taken = np.arange(len(rows)), rows.decisions["kind"]
    losses = {"trained": action_losses(model, rows)}
    losses |= {name: -logs[rows.places][taken] for name, logs in baselines.items()}
    if rows.agents is not None:
        floor = predict_from_cards(rows.decisions, rows.population())
        losses["floor"] = -log_probabilities(floor)[taken]
    scores = list(_loss_rows(losses, rows))
    if not isinstance(model, TextModel):
        scores += _legal_rows(model, rows, sampled_moves)
    return keyed(scores, site="decision", target="action")


def hands_too_long(rows: Rows, context: int) -> MetricRow:
    count = np.count_nonzero(~fits_context(rows.encoding.sequences, context))
    return MetricRow(metric="hands_too_long", value=int(count), n=len(rows.hands))


def _loss_rows(losses: dict[str, Array], rows: Rows) -> Iterator[MetricRow]:
    for variant, chosen in street_groups(rows.decisions["street"]).items():
        bootstrap = rows[chosen].bootstrap()
        means = {name: bootstrap.means(loss[chosen]) for name, loss in losses.items()}
        for name, draws in means.items():
            yield bootstrap.estimate(draws, variant=variant, features=name, metric="log_loss")
        if "floor" in means:
            yield from keyed(_card_gap_rows(means, bootstrap), variant=variant)


def _card_gap_rows(losses: dict[str, Array], bootstrap: Bootstrap) -> Iterator[MetricRow]:
    trees, floor = losses["public_history"], losses["floor"]
    closed = {name: (trees - loss) / (trees - floor) for name, loss in losses.items()}
    ours = bootstrap.estimate(closed["trained"], features="trained", metric="card_gap_closed")
    yield ours | bootstrap.kept(closed["trained"])
    for rival in (name for name in closed if name not in ("trained", "floor")):
        yield bootstrap.estimate(closed[rival], features=rival, metric="rival_gap_closed")
        gain = closed["trained"] - closed[rival]
        yield bootstrap.estimate(gain, features=rival, metric="card_gap_gain")


def _legal_rows(model: CausalModel, rows: Rows, count: int) -> Iterator[MetricRow]:
    generator = np.random.default_rng(0)
    rows = rows[generator.permutation(len(rows))[:count]]
    bootstrap = rows.bootstrap()
    for variant, legal in sampled_moves_are_legal(model, rows, generator).items():
        yield bootstrap.estimate(
            bootstrap.means(legal), variant=variant, features="trained", metric="legal_share"
        )


def sampled_hand_shares(model: CausalModel, like: Hands, count: int) -> Iterator[MetricRow]:
    """How many of the hands that it writes are well formed, and how many keep every rule too."""
    texts, bootstrap = sample_hands(model, count, seed=0), Bootstrap(np.arange(count))
    formed = [is_well_formed(text, int(like.players[0])) for text in texts]
    legal = [
        is_formed and is_legal(text, like) for text, is_formed in zip(texts, formed, strict=True)
    ]
    for metric, passes in {"well_formed_share": formed, "legal_share": legal}.items():
        share = bootstrap.means(np.array(passes))
        yield bootstrap.estimate(share, variant="hand", features="trained", metric=metric)


def token_losses(
    model: CausalModel, hands: Hands, settings: ExampleSettings, context: int
) -> Iterator[MetricRow]:
    """The training loss on other hands, for each view and objective apart."""
    sequences = encode(hands).sequences
    sequences = sequences[fits_context(sequences, context)]
    sequences = sequences[np.argsort(sequences.lengths, kind="stable")]
    if not len(sequences) or isinstance(model, TextModel):
        return
    learner, bootstrap = Learner(model).eval(), Bootstrap(np.arange(len(sequences)))
    unasked = settings.questions.model_copy(update={"share": 0})
    for (view, seat_share), (objective, infill_share) in product(
        _VIEWS.items(), _OBJECTIVES.items()
    ):
        mix = settings.model_copy(update={"infill_share": infill_share, "questions": unasked})
        generator = np.random.default_rng(0)
        batches = [
            make_batch(sequences[start : start + _BATCH], mix, seat_share, generator)
            for start in range(0, len(sequences), _BATCH)
        ]
        with torch.no_grad():
            losses = torch.cat([sequence_losses(learner, batch) for batch in batches]).cpu().numpy()
        weights = np.concatenate([batch.weights.sum(axis=1) for batch in batches])
        key = MetricRow(variant=f"{view}_{objective}", features="trained", metric="token_loss")
        yield key | bootstrap.estimate(bootstrap.sums(losses) / bootstrap.sums(weights))
