"""What `explain`, `range` and `predict` take for a hand, and what they say of it."""

import numpy as np
import pandas as pd
import pytest
import yaml
from support import FAULT_CASES, ROOT
from support.policies import FROM_THE_DOCS, agents_of

from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.config import load_settings
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.poker.agents import draw_styles

FILES = FAULT_CASES / "files"


def assert_ranges_are_of(agents, folder):
    rows = pd.read_parquet(folder / "ranges.parquet")
    population = draw_styles(load_settings(game={"agents": agents}).game.agents)
    observer = Observer(read_hands(folder / "hands.parquet"), population)
    for (hand, step, player), own in rows.groupby(["hand", "step", "player"]):
        expected = observer.watch(hand - 1, 0, step).ranges[-1, int(player[1]) - 1]
        assert np.allclose(own["observer"], expected)


@pytest.mark.parametrize("agents", [{"policy": "pluribus"}, {"styles": 2, "seed": 5}, {}], ids=str)
def test_a_simulated_hand_gets_its_own_agents_even_from_phh(command, tmp_path, caplog, agents):
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"game": {"agents": agents}}))
    command(
        "simulate", "--hands", 3, "--seed", 0, "--configfile", "mine.yaml", "--out", "hands.parquet"
    )
    command("export", "hands.parquet", "--out", "hands.phhs")
    assert command("range", "hands.phhs", "--out", "ranges.parquet")[0] == 0
    assert_ranges_are_of(agents, tmp_path)
    assert caplog.text.count("The observer knows the policy that played") == 1
    assert "seed" not in agents or "learned from other players" in caplog.text


def test_a_hand_of_a_python_policy_needs_the_user_to_name_it(command, tmp_path):
    agents = agents_of(FROM_THE_DOCS, tmp_path)
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"game": {"agents": agents}}))
    overlay, words = ("--configfile", "mine.yaml"), ("hands.parquet", "--out", "ranges.parquet")
    command("simulate", "--hands", 5, "--seed", 0, *overlay, "--out", "hands.parquet")
    assert "mine.py:Wary is on record" in command("range", *words)[0]
    assert command("range", *words, *overlay)[0] == 0
    assert_ranges_are_of(agents, tmp_path)


@pytest.mark.filterwarnings("ignore:real players")
def test_a_players_own_history_is_seen_from_that_seat_through_the_fitted_policy(
    command, tmp_path, caplog
):
    status, printed = command("range", FILES / "showdown.txt")
    assert status == 0
    assert printed.startswith("What p1 holds after step 17, as p3 sees it")
    assert "takes the players for the policy fitted to Pluribus's table" in caplog.text
    assert "Answered by the pluribus model" in caplog.text
    assert "learned from other players" not in caplog.text


def test_simulated_hands_of_format_1_are_the_default_agents(command, caplog):
    hands = ROOT / "tests/stored/version-1/hands.parquet"
    assert command("explain", hands, "--number", 2, "--out", "hand.html")[0] == 0
    assert "Answered by the reference model, which learned from the default agents" in caplog.text
    assert "knows the policy that played: the default agents" in caplog.text


@pytest.mark.parametrize(
    "words",
    [
        ("predict", FILES / "nine_players.phh", "--seat", 8),
        ("range", FILES / "showdown.txt"),
        ("explain", FILES / "showdown.txt", "--out", "hand.html"),
    ],
    ids=lambda words: words[0],
)
def test_an_unlike_table_is_said_before_any_number(command, monkeypatch, words):
    monkeypatch.setattr("pokerbeliefs.choosing.logger.warning", print)
    status, printed = command(*words)
    said = "\n".join(printed.splitlines()[:4])
    assert (status, said[:11]) == (0, "Answered by")
    assert "learned only tables of 6 players" in said
    assert ("only stacks of 100 big blinds" in said) == (words[0] != "predict")
