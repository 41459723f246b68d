import numpy as np
import pytest

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.public_features import present_state
from pokerbeliefs.model.vocabulary import FIRST_CARD
from pokerbeliefs.probes.matched_histories import match_histories
from pokerbeliefs.probes.settings import MatchSettings


@pytest.mark.parametrize(("players", "turn"), [(6, 1), (6, 2), (2, 1)])
def test_a_pair_differs_in_the_players_earlier_betting_alone(players, turn):
    game = load_settings(game={"players": players}).game
    first, second, shared_from = match_histories(
        game, MatchSettings(seed=1, hands=3000, pairs=40), 192, turn
    )
    assert len(first) == len(second) == 40
    assert not first.at_own_turn.any()
    assert np.array_equal(first.viewers, second.viewers)
    assert np.array_equal(present_state(first.decisions), present_state(second.decisions))
    texts = (rows.inputs().to_arrow().to_pylist() for rows in (first, second))
    for ours, theirs, start in zip(*texts, shared_from, strict=True):
        assert ours[start:] == theirs[start:]
        assert [t for t in ours if t >= FIRST_CARD] == [t for t in theirs if t >= FIRST_CARD]
    earlier = first.earlier_decisions(), second.earlier_decisions(), first.decisions, shared_from
    for *sides, now, start in zip(*earlier, strict=True):
        ours, theirs = (side[side["seat"] == now["seat"]] for side in sides)
        deeds = ["street", "kind", "size_bin", "to_call"]
        assert ours[deeds].tolist() != theirs[deeds].tolist()
        assert np.count_nonzero(first.encoding.positions[ours["event"]] >= start) == turn - 1


def test_too_few_hands_for_matches_are_refused(settings):
    with pytest.raises(InputError, match="hands: they give only"):
        match_histories(settings.game, MatchSettings(seed=0, hands=10, pairs=10), 192)
