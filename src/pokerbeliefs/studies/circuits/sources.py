"""From which tokens each head reads at a decision."""

from collections.abc import Iterator

import numpy as np
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.model.encoding import TOKENS_PER_SEAT
from pokerbeliefs.model.vocabulary import BOARD, FIRST_ACTION, FIRST_CARD, FIRST_SEAT
from pokerbeliefs.probes.rows import Rows
from pokerbeliefs.studies.circuits.ablation import attention_at

SOURCES = (
    "deciding_token",
    "viewers_cards",
    "rest_of_deal",
    "board",
    "own_actions",
    "others_actions",
)
"""`own_actions` are those of the player to act. `rest_of_deal` includes `<BOS>`."""


def source_of_tokens(tokens: Array, rows: Rows) -> Array:
    """Indices (rows, length) into `SOURCES`, for the rows' padded tokens."""
    position = np.arange(tokens.shape[1])
    in_deal = position <= TOKENS_PER_SEAT * rows.hands.players[rows.decisions["hand"], None].astype(
        int
    )
    is_seat = (tokens >= FIRST_SEAT) & (tokens < FIRST_ACTION)
    # Each token belongs to the seat token or the `db` that last came before it.
    start = np.maximum.accumulate(np.where(is_seat | (tokens == BOARD), position, 0), axis=1)
    owner = np.take_along_axis(tokens, start, axis=1)
    tests = [
        position == rows.positions()[:, None],
        in_deal & (tokens >= FIRST_CARD) & (owner == FIRST_SEAT + rows.viewers[:, None]),
        in_deal,
        owner == BOARD,
        owner == FIRST_SEAT + rows.decisions["seat"][:, None],
    ]
    return np.select(tests, range(len(tests)), len(tests))


def attention_shares(model: GPT2LMHeadModel, rows: Rows) -> Iterator[MetricRow]:
    """Each head's mean attention to each source, at the viewer's turns and at its opponents'."""
    shares = np.empty(
        (len(rows), model.config.n_layer, model.config.n_head, len(SOURCES)), np.float32
    )
    for some, tokens, weights in attention_at(model, rows.points()):
        is_source = source_of_tokens(tokens, rows[some])[..., None] == np.arange(len(SOURCES))
        shares[some] = weights @ is_source[:, None].astype(np.float32)
    for turn, chosen in {"own_turn": rows.at_own_turn, "opponents_turn": ~rows.at_own_turn}.items():
        bootstrap = rows[chosen].bootstrap()
        means = bootstrap.means(shares[chosen])
        for block, head, source in np.ndindex(means.shape[1:]):
            key = MetricRow(target=turn, variant=SOURCES[source], layer=block + 1, unit=head)
            yield key | bootstrap.estimate(means[:, block, head, source], metric="attention_share")
