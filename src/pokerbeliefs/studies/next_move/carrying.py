"""Is a belief carried forward through the hand, or worked out afresh from the evidence?

Two matched histories differ in their earlier betting, and then go on alike through one turn of the
player and up to its next. The difference can reach that prediction by two routes: through the
tokens in between, at one of which the belief was last needed, or straight from the evidence.
"""

from collections.abc import Iterator

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.core.probabilities import kl_divergence
from pokerbeliefs.model.editing import patch_every_layer, unedited_ends
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.stream import CausalModel


def trace_routes(
    model: CausalModel,
    first: Sequences,
    second: Sequences,
    shared_from: Array,
    bootstrap: Bootstrap,
) -> Iterator[MetricRow]:
    """How much of the KL from the first prediction to the second each route closes alone.

    `carried` gives the first hand the second's tokens in between, at every layer. `reread` gives it
    the second's evidence, and holds the tokens in between as they were.
    """
    hand = np.repeat(np.arange(len(first)), first.lengths)
    position = np.arange(len(hand)) - first.offsets[hand]
    between = (position >= shared_from[hand]) & (position < first.lengths[hand] - 1)
    routes = {
        "carried": patch_every_layer(model, first, second, between),
        "reread": patch_every_layer(model, second, first, between),
    }
    wanted = np.exp(unedited_ends(model, second))
    whole = bootstrap.sums(kl_divergence(wanted, unedited_ends(model, first)))
    closed = {
        n: 1 - bootstrap.sums(kl_divergence(wanted, logs)) / whole for n, logs in routes.items()
    }
    for name, draws in closed.items():
        yield bootstrap.estimate(draws, features=name, metric="kl_closed")
    gain = closed["carried"] - closed["reread"]
    yield bootstrap.estimate(gain, features="reread", metric="kl_closed_gain")
