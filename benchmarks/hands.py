"""Playing, importing and observing hands. Real hands are timed too if PHH_DATASET is set."""

import os
import random
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pyspiel
from pokerkit import HandHistory

from benchmarks.timing import rates, require, timed
from pokerbeliefs.beliefs.observer import Observer
from pokerbeliefs.beliefs.summaries import summarise
from pokerbeliefs.config import load_settings
from pokerbeliefs.hands.files.finding import find_files
from pokerbeliefs.hands.phh.notation import parse_action
from pokerbeliefs.hands.phh.writer import write_phh
from pokerbeliefs.hands.phh_reader import Tally, read_phh_in_chunks
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.hands.simulation import simulate, simulate_in_chunks
from pokerbeliefs.hands.storage import read_hands, write_hands
from pokerbeliefs.poker.agents import draw_styles

SETTINGS = load_settings()
POLICIES = ("myopic", "pluribus")
PEER_HANDS = 600
ROOM_HAND = Path(__file__).parents[1] / "tests/fault-cases/files/showdown.txt"
OPEN_SPIEL_GAME = (
    "universal_poker(betting=nolimit,numPlayers=6,numRounds=4,blind=50 100 0 0 0 0,"
    "firstPlayer=3 1 1 1,numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1,"
    "stack=10000 10000 10000 10000 10000 10000,bettingAbstraction=fcpa)"
)


def open_spiel_hands(count):
    """Random play, with nothing stored."""
    game, results = pyspiel.load_game(OPEN_SPIEL_GAME), []
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        results.append(state.returns())
    return results


def simulation(out):
    """The policies differ, so here the check is only that both keep the chips on the table."""
    theirs = timed(lambda: open_spiel_hands(5000))
    require(np.allclose(np.sum(theirs.answer, axis=1), 0), "OpenSpiel's chips")
    for policy, count in product(POLICIES, (5000, 500_000)):
        game = load_settings(game={"agents": {"policy": policy}}).game
        ours = timed(lambda g=game, n=count: write_hands(simulate_in_chunks(g, n, seed=5), out))
        stacks = read_hands(out, most=5000).finishing_stacks
        require((np.nansum(stacks, axis=1) == 6 * game.stack).all(), "our chips")
        work = f"Play {count:,} six-player hands of `{policy}`, to Parquet"
        yield rates(work, count / ours.seconds, "OpenSpiel", 5000 / theirs.seconds)


def import_to_parquet(path, out):
    parse_action.cache_clear()
    write_hands(read_phh_in_chunks([path], tally := Tally()), out)
    return tally.read


def pokerkit_stacks(path):
    """The finishing stacks of whole files, until enough hands are done."""
    stacks = []
    for file in find_files([path]):
        with file.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            stacks += [list(history)[-1].stacks for history in HandHistory.load_all(stream)]
        if len(stacks) >= PEER_HANDS:
            break
    return stacks


def importing(name, path, out):
    ours = timed(lambda: import_to_parquet(path, out))
    theirs = timed(lambda: pokerkit_stacks(path), repeats=2)
    hands = read_hands(out, most=len(theirs.answer))
    for outcome, decimals, stacks in zip(
        replay(hands).outcomes, hands.decimals, theirs.answer, strict=True
    ):
        # Odd chips may go to another seat, and an unlimited stack has no total to compare.
        if outcome["decided"] and np.isfinite(expected := np.array(stacks, float)).all():
            found = outcome["stacks"][: len(stacks)] / 10.0**decimals
            require(np.allclose(found, expected, rtol=0, atol=1), f"finishing stacks of {name}")
    speeds = ours.answer / ours.seconds, "pokerkit", len(theirs.answer) / theirs.seconds
    return rates(f"Import {name}", *speeds)


def importing_room_text(scratch, out):
    """One hand, many times over. We parse it with pokerkit, so this shows what the checks cost."""
    text, path = (
        "\n\n\n".join([ROOM_HAND.read_text()] * PEER_HANDS) + "\n\n\n",
        scratch / "room.txt",
    )
    path.write_text(text)
    ours = timed(lambda: import_to_parquet(path, out))
    with warnings.catch_warnings(action="ignore"):
        theirs = timed(lambda: list(HandHistory.from_pokerstars(text)), repeats=2)
    require(ours.answer == len(theirs.answer) == PEER_HANDS, "the count of a room's hands")
    speeds = PEER_HANDS / ours.seconds, "pokerkit", PEER_HANDS / theirs.seconds
    return rates("Import PokerStars text", *speeds)


def observing(policy):
    game = load_settings(game={"agents": {"policy": policy}}).game
    observer = Observer(simulate(game, 300, seed=1), draw_styles(game.agents))
    watching = timed(lambda: summarise(observer, SETTINGS.beliefs.rollouts, seed=0), repeats=2)
    return rates(f"Observe six-player hands of `{policy}`, with summaries", 300 / watching.seconds)


def run(scratch):
    out, hands = scratch / "hands.parquet", simulate(SETTINGS.game, 20_000, seed=1)
    yield from simulation(out)

    folders = {}
    for a_file, count in ((200, 20_000), (1, 5000)):
        folders[f"simulated PHH, {a_file} to a file"] = folder = scratch / str(a_file)
        for start in range(0, count, a_file):
            write_phh(hands[start : start + a_file], folder / f"{start:05d}.phhs")
    if dataset := os.environ.get("PHH_DATASET"):
        folders |= {f"{name} hands": Path(dataset, name) for name in ("pluribus", "online")}
    yield from (importing(name, path, out) for name, path in folders.items())
    yield importing_room_text(scratch, out)
    yield from map(observing, POLICIES)
