"""Whether a game's hands fit a model's context."""

import numpy as np

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.model.encoding import encode, fits_context, tokens_needed

_LEAST_SHARE = 0.5


def require_room(hands: Hands, context: int) -> float:
    """The share of the hands that fit. Too few is an error: short hands are mostly early folds."""
    sequences = encode(hands).sequences
    share = float(fits_context(sequences, context).mean()) if len(hands) else 1.0
    if share < _LEAST_SHARE:
        needed = np.percentile(tokens_needed(sequences), 99, method="higher")
        raise InputError(
            f"model.context: only {share:.0%} of the hands fit in {context} tokens."
            f" {needed} would hold 99% of them"
        )
    return share
