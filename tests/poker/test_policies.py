"""Whatever the policy, the simulator, the observer and the floor must agree on it."""

import numpy as np
import pytest
from support import ROOT
from support.policies import BY_CARDS, FROM_THE_DOCS, agents_of
from support.tables import assert_same_hands, rough_hands

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.ranges import holding_numbers
from pokerbeliefs.config import load_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.card_oracle import predict_from_cards
from pokerbeliefs.hands.replay import is_betting, replay
from pokerbeliefs.hands.simulation import play, simulate
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.poker.agents import Population, draw_styles
from pokerbeliefs.poker.cards import mask_of, parse_cards
from pokerbeliefs.poker.equity_table import HOLDINGS
from pokerbeliefs.poker.events import BET_RAISE, FOLD
from pokerbeliefs.poker.policies.features import HOLDING_COLUMNS, note_holding
from pokerbeliefs.poker.policies.myopic import Myopic
from pokerbeliefs.poker.settings import recorded_agents


def game_of(source, folder, **changes):
    agents = {"policy": source} if source == "pluribus" else agents_of(source, folder)
    return load_settings(game={"agents": agents} | changes).game


def betting(hands):
    decisions = replay(hands).decisions
    return decisions[is_betting(decisions)]


@pytest.fixture(params=["pluribus", FROM_THE_DOCS, BY_CARDS], ids=["pluribus", "wary", "suited"])
def game(request, tmp_path):
    return game_of(request.param, tmp_path)


def test_a_seed_gives_the_default_agents_the_hands_of_the_first_release(settings):
    stored = read_hands(ROOT / "tests/stored/version-1/hands.parquet")
    game = settings.game.model_copy(update={"players": int(stored.players[0])})
    assert_same_hands(simulate(game, len(stored), seed=0), stored, "styles")


def test_a_hand_does_not_depend_on_the_others_played_with_it(game):
    assert_same_hands(simulate(game, 600, 3)[500:507], simulate(game, 7, 3, first=500), "styles")


def test_any_table_is_played_by_the_rules(game):
    assert replay(rough_hands(draw_styles(game.agents), 500, seed=1)).outcomes["decided"].all()


def test_the_floor_is_calibrated_against_what_is_played(game):
    decisions = betting(simulate(game, 6000, seed=3))
    predicted = predict_from_cards(decisions, draw_styles(game.agents))
    for kind in range(3):
        bins = (predicted[:, kind] * 5).astype(int) + 6 * decisions["street"]
        surplus = np.bincount(bins, (decisions["kind"] == kind) - predicted[:, kind])
        spread = np.sqrt(np.bincount(bins, predicted[:, kind] * (1 - predicted[:, kind])))
        assert (np.abs(surplus) <= 4 * spread + 1).all()


def test_the_observer_expects_as_much_as_it_gains_and_is_the_floor_at_its_own_turns(game):
    """A true posterior's mean log chance of the real cards is minus its own entropy."""
    hands, population = simulate(game, 150, seed=4), draw_styles(game.agents)
    observer, decisions, surprises, own = Observer(hands, population), betting(hands), [], []
    for hand in range(len(hands)):
        turns = decisions[decisions["hand"] == hand]
        steps = turns["event"] - hands.offsets[hand]
        beliefs = observer.watch(hand, 0, steps[-1] + 1)
        logs = np.log(np.maximum(ranges := beliefs.ranges[-1, 1:], 1e-30))
        held = holding_numbers(observer.outcomes["holes"][hand, 1:6])
        surprises += list(logs[np.arange(5), held] - (ranges * logs).sum(axis=1))
        own += list(beliefs.kinds[steps[turns["seat"] == 0]])
    assert abs(np.mean(surprises)) < 3.5 * np.std(surprises) / len(surprises) ** 0.5
    floor = predict_from_cards(decisions, population)[decisions["seat"] == 0]
    assert np.array(own) == pytest.approx(floor, abs=1e-4)


def test_a_posterior_worked_out_by_hand(tmp_path):
    game = game_of(BY_CARDS, tmp_path, players=2)
    hands = simulate(game, 50, seed=0)
    opening = next(d for d in betting(hands) if d["kind"] == BET_RAISE and d["pot"] == 150)
    ranges = Observer(hands, draw_styles(game.agents)).watch(opening["hand"], 0, 3).ranges[:, 1]

    raises = 0.1 + (HOLDINGS[:, :1] % 4 == HOLDINGS[:, 1:] % 4) * np.array([1, 5])
    # The smallest size is under the minimum raise.
    weights = np.where((HOLDINGS >= 48).any(axis=1)[:, None], range(1, 8), range(7, 0, -1))[:, 1:]
    of_size = weights[:, opening["size_bin"] - 1] / weights.sum(axis=1)
    expected = ranges[1] * (raises / (2 + raises)).mean(axis=1) * of_size
    assert ranges[2] == pytest.approx(expected / expected.sum(), rel=1e-4)


def test_the_policy_in_the_docs_folds_more_only_after_an_opponents_earlier_raise(
    tmp_path, hands, population
):
    assert len(FROM_THE_DOCS.splitlines()) <= 25
    decisions = betting(hands[:300])
    usual, wary = (
        predict_from_cards(decisions, Population(each.policy, each.styles[:1]))[:, FOLD]
        for each in (population, draw_styles(game_of(FROM_THE_DOCS, tmp_path).agents))
    )
    raises = decisions[decisions["kind"] == BET_RAISE][["hand", "seat", "street"]].tolist()
    threatened = np.array(
        [
            any(h == hand and s != seat and t < street for h, s, t in raises)
            for hand, seat, street in decisions[["hand", "seat", "street"]].tolist()
        ]
    )
    assert np.array_equal(usual[~threatened], wary[~threatened])
    assert (wary - usual)[threatened & (decisions["to_call"] > 0)].mean() > 0.05


def test_a_policy_never_sees_the_action_that_it_is_asked_for(hands, population):
    kinds_seen = set()

    class Peeking(Myopic):
        def sizes(self, turns):
            kinds_seen.update(turns.situations["kind"], turns.situations["size_bin"])
            return super().sizes(turns)

    peeking = Population(Peeking(), population.styles)
    Observer(play(hands.setups[:20], peeking, 0, "tests"), peeking).watch(0, 0)
    assert kinds_seen == {-1}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("np.ones((len(turns.levels), 3))", "gave the shape"),
        ("np.full((1, 1, 1, 3), np.nan)", "finite weights"),
        ("np.array([[[[2, -1, 2]]]])", "finite weights"),
        ("np.array([[[[0, 0, 0]]]])", "some legal choice"),
        ("turns.holes", "must set `sees_only_levels = False`"),
    ],
)
def test_a_faulty_policy_is_told_what_is_wrong(body, message, tmp_path):
    source = FROM_THE_DOCS.partition("        now,")[0] + f"        return {body}"
    with pytest.raises(InputError, match=message):
        simulate(game_of(source, tmp_path), 5, seed=0)


@pytest.mark.parametrize(
    ("policy", "message"),
    [("loose", "should be myopic, pluribus"), ("none.py:Mine", "does not exist"), (3, "should be")],
)
def test_a_name_that_is_no_policy_is_refused(policy, message):
    with pytest.raises(InputError, match=f"game.agents.policy: .*{message}"):
        load_settings(game={"agents": {"policy": policy}})


def test_a_policy_is_known_by_its_code_and_not_by_its_place_or_comments(tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    first = game_of(FROM_THE_DOCS, tmp_path)
    assert game_of(f"# Moved.\n{FROM_THE_DOCS}", elsewhere) == first
    edited = game_of(FROM_THE_DOCS.replace("0.9", "0.5"), tmp_path)
    assert edited.model_dump() != first.model_dump()
    assert not np.array_equal(*(simulate(game, 200, 0).offsets for game in (edited, first)))


def test_python_is_not_run_on_the_word_of_a_record(tmp_path):
    own = game_of(FROM_THE_DOCS, tmp_path).agents
    draw_styles(own)
    for name in (str(own.policy), own.policy.source):
        with pytest.raises(InputError, match=r"Name it as game\.agents\.policy"):
            draw_styles(recorded_agents({"policy": name}))
    assert len(draw_styles(recorded_agents(own.model_dump(), own))) == 32


@pytest.mark.parametrize(
    ("hole", "board", "expected"),
    [
        ("AhQh", "Kh7h2c", {"flush draw", "top of suit", "one above"}),
        ("9c8d", "Th7s2d", {"straight draw", "two ways"}),
        ("Ac2d", "3h4sKd", {"straight draw", "one above"}),
        ("Kc5h", "Kh7s2d", {"top pair"}),
        ("8c8d", "Kh7s2h", {"second pair"}),
        ("9h8h", "Kh7h2c3dAs", {"busted"}),
        ("2c2d", "5h6s7d8h", {"low pair"}),
    ],
)
def test_what_a_fitted_policy_sees_of_a_holding(hole, board, expected):
    names = ["top pair", "second pair", "low pair", "flush draw", "backdoor", "straight draw"]
    names += ["two ways", "busted", "top of suit", "one above", "both above"]
    row = np.empty(HOLDING_COLUMNS, np.float32)
    hole, board = (np.array(parse_cards(cards), np.uint8) for cards in (hole, board))
    note_holding(hole, 100, mask_of(board), row)
    assert {
        name for name, value in zip(names, row[-len(names) :], strict=True) if value
    } == expected
