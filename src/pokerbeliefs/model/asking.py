"""A model's own chance of each holding, from the two card tokens that it would write next."""

import numpy as np
import torch

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.model.branches import branched
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.stream import CausalModel, batches_by_length, run_hooked, unembed
from pokerbeliefs.model.vocabulary import ANS, CARDS, FIRST_ACTION, FIRST_SEAT
from pokerbeliefs.poker.cards import DECK_SIZE
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import SHOW_MUCK


def as_questions(prefixes: Sequences, seats: Array) -> Sequences:
    """Each prefix and then `<ANS> p3`, which a model learns to answer from `examples.questions`."""
    return prefixes.followed_by(np.column_stack([np.full(len(seats), ANS), FIRST_SEAT + seats]))


def as_showdowns(prefixes: Sequences, seats: Array) -> Sequences:
    """Each prefix and then `p3 sm`: the nearest thing to a question that every model has met."""
    shows = np.full(len(seats), FIRST_ACTION + SHOW_MUCK)
    return prefixes.followed_by(np.column_stack([FIRST_SEAT + seats, shows]))


@torch.inference_mode()
def holding_log_probabilities(model: CausalModel, prompts: Sequences) -> Array:
    """(prompts, 1326), in the order of `HOLDINGS`. Both orders of a holding's cards are summed.

    Nothing is renormalised: what a row lacks went to one card twice, or to tokens that are no card.
    """
    result = np.empty((len(prompts), len(HOLDINGS)), np.float32)
    deck = torch.arange(CARDS.start, CARDS.stop, device=model.device)
    low, high = torch.as_tensor(HOLDINGS.T.copy(), device=model.device)
    for batch in batches_by_length(model, prompts.lengths + 1, DECK_SIZE):
        trunks, lengths = (
            torch.as_tensor(part, device=model.device)
            for part in (prompts[batch].padded(), prompts.lengths[batch])
        )
        first_cards = deck.expand(len(batch), -1)
        tokens, options = branched(trunks, first_cards, lengths[:, None].expand_as(first_cards))
        final = run_hooked(model, tokens, None, None, **options)
        at_end = final[torch.arange(len(batch), device=model.device), lengths - 1]
        first = unembed(model, at_end).log_softmax(dim=-1)[:, CARDS]
        second = unembed(model, final[:, -DECK_SIZE:]).log_softmax(dim=-1)[..., CARDS]
        ordered = first[..., None] + second
        result[batch] = torch.logaddexp(ordered[:, low, high], ordered[:, high, low]).cpu().numpy()
    return result
