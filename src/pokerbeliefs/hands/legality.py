"""Which other actions were open to a player."""

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.events import BET_RAISE, CHECK_CALL, FOLD
from pokerbeliefs.poker.situation import SIZES, bin_is_legal


@kernel
def actions_are_legal(decisions: Array, kinds: Array, sizes: Array) -> Array:
    legal = kinds == CHECK_CALL
    for row, decision in enumerate(decisions):
        if kinds[row] == FOLD:
            legal[row] = decision.to_call > 0
        elif kinds[row] == BET_RAISE:
            legal[row] = 0 <= sizes[row] < SIZES and bin_is_legal(decision, sizes[row])
    return legal
