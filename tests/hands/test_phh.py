import dataclasses
import re
from decimal import Decimal

import numpy as np
import pytest
import rtoml
from hypothesis import given
from hypothesis import strategies as st
from support import RULE_CASES
from support.tables import assert_same_hands, hand_fields, rough_hands

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.phh.writer import phh_fields, write_phh
from pokerbeliefs.hands.phh_reader import Tally, read_phh, read_phh_in_chunks
from pokerbeliefs.hands.replay import cards_are_known, replay

CLEAN = (RULE_CASES / "board_plays.phh").read_text()
FOLDED = "d dh p1 AsAd, d dh p2 KsKd, p2 f"


def read_one(fields, tmp_path):
    (path := tmp_path / "hand.phh").write_text(rtoml.dumps(fields))
    return read_phh(path)


@given(seed=st.integers(0, 10**6), decimals=st.sampled_from([0, 2, 3]))
def test_amounts_survive_export_and_import(seed, decimals, population, tmp_path_factory):
    hands = rough_hands(population, 5, seed)
    scaled = dataclasses.replace(
        hands,
        decimals=hands.decimals + decimals,
        finishing_stacks=hands.finishing_stacks / 10**decimals,
    )
    path = tmp_path_factory.getbasetemp() / "round trip.phhs"
    write_phh(scaled, path)
    assert list(phh_fields(read_phh(path))) == list(phh_fields(scaled))
    written = rtoml.load(path)["1"]["starting_stacks"][0]
    assert Decimal(str(written)) * 10**decimals == int(hands.setups["stacks"][0, 0])


@given(st.data())
def test_mangled_text_is_read_or_refused_but_never_crashes(tmp_path_factory, data):
    words = re.split(r"(\W)", CLEAN)
    junk = st.sampled_from(
        [*words, "", "-1", "1e400", "nan", "inf", "0.001", "9" * 25, "true", "[]", "{}", "p11", "é"]
    )
    for _ in range(data.draw(st.integers(1, 3))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(junk)
    (path := tmp_path_factory.getbasetemp() / "mangled.phh").write_text("".join(words))
    try:
        hands = read_phh(path)
    except InputError:
        return
    assert not replay(hands).outcomes["fault"].any()


@given(
    name=st.sampled_from([*hand_fields(FOLDED), "finishing_stacks", "ante_trimming_status"]),
    junk=st.recursive(
        st.integers(-(2**63), 2**63 - 1) | st.floats() | st.booleans() | st.text(max_size=5),
        lambda inner: st.lists(inner, max_size=3),
    ),
)
def test_any_value_in_any_field_is_read_or_refused(name, junk, tmp_path_factory):
    try:
        hands = read_one(hand_fields(FOLDED) | {name: junk}, tmp_path_factory.getbasetemp())
    except InputError:
        return
    assert not replay(hands).outcomes["fault"].any()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("AcAd", "acAD").replace("Td", "10d").encode(),
        CLEAN.replace("cbr 100", "cbr  100.00 # all in").encode(),
        CLEAN.replace("[100, 100]", "[100.0, 1e2]").encode(),
        f"[7]\n{CLEAN}\nplayers = ['Zoë', '李']".encode(),
    ],
)
def test_files_as_people_save_them(content, tmp_path):
    (folder := tmp_path / "my hands").mkdir()
    (folder / "a hand.PHH").write_bytes(content)
    assert_same_hands(read_phh(folder), read_phh(RULE_CASES / "board_plays.phh"))


def test_every_hand_is_counted_and_a_rejection_names_its_place(tmp_path, caplog):
    short_raise = hand_fields("d dh p1 AsAd, # a note, d dh p2 KsKd, p2 cbr 150")
    document = {"a": hand_fields(FOLDED), "b": {"variant": "PO"}, "c": short_raise, "d": {}}
    (path := tmp_path / "mixed.phhs").write_text(rtoml.dumps(document))
    list(read_phh_in_chunks([path, tmp_path], tally := Tally()))
    assert str(tally) == "1 hands read, 1 skipped (1 PO), 2 rejected"
    assert "mixed.phhs [c]: actions[3] = 'p2 cbr 150': the bet or raise is under" in caplog.text
    assert "mixed.phhs [d]: it lacks actions" in caplog.text


def test_limits_are_refused(tmp_path, caplog):
    with pytest.raises(InputError):
        read_one(hand_fields(FOLDED + "," * 1000), tmp_path)
    assert "at most 1000 entries" in caplog.text
    with pytest.raises(InputError):
        read_one(hand_fields(FOLDED, event="x" * 2**21), tmp_path)
    assert "a hand is over the limit of 1,048,576 characters" in caplog.text


def test_recorded_finishing_stacks_and_other_fields_are_kept(tmp_path):
    fields = hand_fields(FOLDED, finishing_stacks=[10047.5, 9950], _notes={"rake": [2.5]}, hand="x")
    write_phh(read_one(fields, tmp_path), tmp_path / "out.phhs")
    assert rtoml.load(tmp_path / "out.phhs")["1"] == fields | {"ante_trimming_status": False}


def test_cards_count_as_known_only_once_dealt_or_shown(tmp_path):
    actions = "d dh p1 ??Ad, d dh p2 ????, p2 cbr 10000, p1 cc, p2 sm KsKd, p1 sm ????"
    hands = read_one(hand_fields(f"{actions}, d db 2c3d9h, d db Th, d db Js"), tmp_path)
    decisions = replay(hands).decisions
    assert not cards_are_known(decisions).any()
    assert (replay(hands).outcomes["holes"][0, :2] < 52).sum(axis=1).tolist() == [1, 2]
    assert np.isnan(hands.finishing_stacks).all()
