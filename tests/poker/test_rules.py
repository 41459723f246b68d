import json

import numpy as np
import pytest
from support import RULE_CASES
from support.oracles import pokerkit_states
from support.tables import rough_hands, written_hand

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.phh.writer import phh_fields
from pokerbeliefs.hands.phh_reader import read_phh
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.poker.table import FAULTS

EXPECTED = json.loads((RULE_CASES / "expected.json").read_text())
ALL_IN = "d dh p1 AsAd, d dh p2 ????, p2 cbr 10000, p1 cc"


@pytest.mark.parametrize("name", EXPECTED)
def test_rule_case(name, caplog):
    case = EXPECTED[name]
    if not case["legal"]:
        with pytest.raises(InputError, match="1 rejected"):
            read_phh(RULE_CASES / name)
        assert f"{name}: actions[{case['first_illegal_action_index']}]" in caplog.text
        return
    (fields,) = phh_fields(read_phh(RULE_CASES / name))
    assert fields.get("finishing_stacks") == case["finishing_stacks"]


@pytest.mark.parametrize("kind", ["even", "rough"])
def test_simulated_hands_replay_strictly_in_pokerkit(kind, hands, population):
    """To the same stacks, with the same choices open at every decision."""
    hands = hands[:600] if kind == "even" else rough_hands(population, 2400, seed=0)
    decisions = replay(hands).decisions
    ours = iter(decisions[is_betting(decisions)])
    for fields in phh_fields(hands):
        for state in pokerkit_states(fields):
            if state.actor_index is None:
                continue
            decision = next(ours)
            assert decision["seat"] == state.actor_index, fields
            assert decision["to_call"] == state.checking_or_calling_amount, fields
            assert decision["pot"] == state.total_pot_amount, fields
            least = state.min_completion_betting_or_raising_to_amount
            assert (decision["min_raise_to"] if decision["may_raise"] else None) == least, fields
        assert not state.status, fields
        assert list(state.stacks) == fields["finishing_stacks"], fields


def test_chips_are_conserved(population):
    hands = rough_hands(population, 20000, seed=1)
    assert np.array_equal(np.nansum(hands.finishing_stacks, 1), hands.setups["stacks"].sum(1))


@pytest.mark.parametrize(
    ("actions", "fault"),
    [
        (f"{ALL_IN}, p1 sm KsKd", "not those that were dealt"),
        (f"{ALL_IN}, p2 sm AsKd", "dealt twice"),
        (f"{ALL_IN}, p2 sm KdKd", "dealt twice"),
        (f"{ALL_IN}, d db 2c3cAs", "dealt twice"),
        (f"{ALL_IN}, p3 sm", "no such player"),
        ("d dh p1 AsAd, d dh p2 ????, p2 sm KsKd", "may not show"),
        ("d dh p1 AsAd, d dh p1 KsKd", "no cards are due"),
        ("d dh p1 AsAd, p2 f", "not this player's turn"),
        ("d dh p1 AsAd, d dh p2 ????, d db 2c3c4c", "no cards are due"),
    ],
)
def test_faults_that_pokerkit_lets_pass(actions, fault):
    outcome = replay(written_hand(actions), allow_faults=True).outcomes[0]
    assert fault in FAULTS[outcome["fault"]]
    assert outcome["events_played"] == actions.count(",")


def test_a_side_pot_that_all_muck_goes_to_the_last_to_muck():
    hand = written_hand(
        "d dh p1 AsAd, d dh p2 ????, d dh p3 ????, p3 cbr 1000, p1 cc, p2 cc,"
        "d db 2c3d9h, d db Th, d db Ks, p1 sm -, p2 sm, p3 sm",
        players=3,
        starting_stacks=[300, 1000, 1000],
    )
    assert replay(hand).outcomes["stacks"][0, :3].tolist() == [900, 0, 1400]
