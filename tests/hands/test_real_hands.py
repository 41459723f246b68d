import dataclasses
import tomllib
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from support import ROOT
from support.tables import written_hand

from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.writer import write_phh
from pokerbeliefs.hands.phh_reader import Tally, read_phh, read_phh_in_chunks
from pokerbeliefs.hands.play_style import play_statistics
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.hands.splitting import identities, split_hands
from pokerbeliefs.hands.storage import read_hands, write_hands


@pytest.mark.parametrize(
    ("folder", "read", "skipped"), [("pluribus", 9217, 0), ("online", 2002, 0), ("live", 12, 4)]
)
def test_every_public_hand_is_read(phh_dataset, folder, read, skipped):
    list(read_phh_in_chunks([phh_dataset / folder], tally := Tally()))
    assert (tally.read, tally.skipped.total(), tally.rejected) == (read, skipped, 0)


def test_the_engine_pays_what_the_pluribus_logs_record(phh_dataset):
    hands = read_phh(phh_dataset / "pluribus")
    outcomes = replay(hands).outcomes
    assert outcomes["decided"].all()
    # The logs split an odd chip in half.
    assert np.abs(outcomes["stacks"] - hands.finishing_stacks)[:, :6].max() <= 0.5


def test_import_and_export_keep_every_field_of_online_hands(phh_dataset, tmp_path):
    def load(path):
        hands = list(tomllib.loads(path.read_text(), parse_float=Decimal).values())
        for hand in hands:
            words = [action.split() for action in hand["actions"]]
            hand["actions"] = [[*w[:2], Decimal(w[2])] if w[1] == "cbr" else w for w in words]
        return hands

    for file in (phh_dataset / "online").iterdir():
        write_hands(read_phh(file), tmp_path / "hands.parquet")
        write_phh(read_hands(tmp_path / "hands.parquet"), tmp_path / "out.phhs")
        for before, after in zip(load(file), load(tmp_path / "out.phhs"), strict=True):
            assert {name: after[name] for name in before} == before


def test_copies_in_other_files_are_found(phh_dataset):
    singles = read_phh(phh_dataset / "pluribus-single")
    sitting = read_phh(phh_dataset / "pluribus" / "30.phhs")
    assert np.isin(identities(sitting), identities(singles)).sum() == 10


def test_copies_never_straddle_a_split(hands):
    relabelled = dataclasses.replace(hands, extras=np.full(len(hands), "table = 'other'"))
    for_model, for_test = split_hands(Hands.concatenate([hands, relabelled[:1000]]), 0.2)
    assert len(for_model) + len(for_test) == len(hands)
    assert len(for_test) == pytest.approx(0.2 * len(hands), rel=0.15)
    deals = [
        {h.tobytes() for h in replay(part).outcomes["holes"]} for part in (for_model, for_test)
    ]
    assert not deals[0] & deals[1]


def test_hands_with_hidden_cards_that_play_alike_are_not_copies():
    alike = [written_hand("d dh p1 ????, d dh p2 ????, p2 f", hand=number) for number in (1, 2, 1)]
    first, second, third = identities(Hands.concatenate(alike))
    assert first == third != second


def test_the_stored_statistics_of_pluribus_are_those_of_its_hands(phh_dataset):
    measured = pd.DataFrame(play_statistics(read_phh(phh_dataset / "pluribus")))
    stored = pd.read_csv(ROOT / "resources" / "pluribus_play.csv").drop(columns="dataset")
    pd.testing.assert_frame_equal(stored, measured, atol=1e-4)
