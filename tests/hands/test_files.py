"""Files as people have them."""

import gzip
import os
import tracemalloc
import zipfile

import numpy as np
import pytest
from support import FAULT_CASES
from support.tables import assert_same_hands

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.files import contents
from pokerbeliefs.hands.files.stakes import Stakes
from pokerbeliefs.hands.numbered import find_hand, read_numbered
from pokerbeliefs.hands.phh.writer import phh_fields, write_phh
from pokerbeliefs.hands.phh_reader import Tally, read_phh, read_phh_in_chunks

FILES = FAULT_CASES / "files"
STARS = (FILES / "room_text.txt").read_text()
PHH = (FILES / "mixed_folder" / "first.phh").read_text()
SHOWDOWN = (FILES / "showdown.txt").read_text()


@pytest.fixture
def tally_of(tmp_path):
    def read(content, name="hands.txt", stakes=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        try:
            list(read_phh_in_chunks([tmp_path / name], tally := Tally(), stakes))
        except InputError:
            assert not tally.read
        return tally

    return read


@pytest.mark.parametrize(
    ("name", "stacks"),
    [
        ("room_text.txt", [9.95, 9.9, 10.15]),
        ("dealer.log", [19900, 20100]),
        ("float_noise.phh", [9.95, 9.9, 10.15]),
        ("hands.zip", [199, 198, 203]),
        ("showdown.txt", [2470, 1465, 565]),
        *((f"rooms/{file.name}", [9.95, 9.5, 10.55]) for file in sorted(FILES.glob("rooms/*"))),
    ],
)
def test_each_format_gives_the_right_stacks(name, stacks):
    (fields,) = phh_fields(read_phh(FILES / name))
    assert fields["finishing_stacks"] == stacks


def test_a_folder_counts_what_it_does_not_read(tmp_path, caplog):
    (tmp_path / "notes.txt").write_text("a good night")
    (tmp_path / "photo.jpg").write_bytes(bytes(range(256)))
    (tmp_path / "cut.phh.gz").write_bytes(gzip.compress(PHH.encode())[:-20])
    (tmp_path / "fake.zip").write_text(PHH)
    (tmp_path / "link.phh").symlink_to("nowhere")
    (tmp_path / os.fsdecode(b"caf\xe9.phh")).write_text(PHH)
    with zipfile.ZipFile(tmp_path / "packed.ZIP", "w") as archive:
        archive.writestr("a/stars.txt.gz", gzip.compress(STARS.encode()))
        archive.writestr("__MACOSX/a/._stars.txt", b"\xff")
        archive.writestr("empty.phh", "")
    chunks = list(read_phh_in_chunks([tmp_path, FILES / "mixed_folder"], tally := Tally()))
    assert str(tally) == "4 hands read, 0 skipped, 0 rejected; 6 files not read to their end"
    for name in ("notes.txt", "photo.jpg", "cut.phh.gz", "fake.zip", "link.phh", "ZIP/empty.phh"):
        assert f"{name}: " in caplog.text
    assert chunks[0].sources[0].endswith("caf\\xe9.phh")


@pytest.mark.parametrize(
    "content",
    [
        (STARS.rstrip() + "\n") * 3,
        ("\ufeff" + STARS.replace("\n", "\r\n")) * 3,
        STARS.replace("\n", "\n\n\n") * 3,
        "Transcript of your hands\n" + STARS * 3,
        STARS.replace("PokerStars Hand", "PokerStars Zoom Hand") * 3,
        STARS.replace("ann: folds", 'bob said, "cat: folds, posts 5"\nann: folds') * 3,
    ],
)
def test_a_rooms_text_as_people_save_it(content, tmp_path):
    (tmp_path / "hands.txt").write_text(content, newline="")
    assert_same_hands(read_phh(tmp_path), read_phh(FILES / "room_text.txt")[np.zeros(3, int)])


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("bob: folds\n", "", "is legal only if 1 are added"),
        ("*** HOLE", "cat: posts small & big blinds 75\n*** HOLE", "does not read the forced bet"),
        ("*** RIVER", "*** SECOND RIVER", "run twice"),
        ("Seat 2: bob (1675 in chips)\n", "", "pokerkit cannot read it"),
        ("[Kd 7h 2s]", "[Ks 7h 2s]", "dealt twice"),
        ("bets 300", "bets 30", "pokerkit cannot read it"),
    ],
)
def test_what_pokerkit_would_pass_over_or_make_up_is_rejected(tally_of, caplog, old, new, reason):
    assert old in SHOWDOWN
    tally = tally_of(STARS + SHOWDOWN.replace(old, new) + STARS.replace("Hold'em No", "Omaha Pot"))
    assert str(tally) == "1 hands read, 1 skipped (1 of other games), 1 rejected"
    assert "hands.txt [200000000002]: " in caplog.text
    assert reason in caplog.text


def test_a_decimal_comma_is_not_dropped(tally_of, caplog):
    assert tally_of((FILES / "rooms/ipoker.xml").read_text().replace("0.", "0,")).rejected == 1
    assert "has a decimal comma" in caplog.text


def test_every_line_of_an_acpc_log_is_counted_and_its_stakes_are_checked(tally_of, tmp_path):
    log = """# name/game/hands/seed match holdem.nolimit.2p.reverse_blinds.game 4 0
STATE:0:r250c/cr750f:7c2d|AsKs/Kd7h2s:-250|250:ann|bob
STATE:1:f:7c2d|AsKs:50|-50:bob|ann
STATE:2:rrf:7c2d|AsKs:20|-20:ann|bob
STATE:3:r250
SCORE:-300|300:ann|bob
"""
    assert str(tally_of(log)) == "2 hands read, 1 skipped (1 of other games), 1 rejected"
    assert next(phh_fields(read_phh(tmp_path)))["actions"][-2:] == ["p2 cbr 500", "p1 f"]
    assert tally_of(log, stakes=Stakes(1, 2, 1000)).rejected == 2
    assert read_phh(tmp_path, stakes=Stakes(50, 100, 800)).setups["stacks"].max() == 800


def test_one_broken_hand_or_a_repeated_key_costs_no_other(tally_of, caplog):
    tally = tally_of(f"# Two files joined\n[1]\n{PHH}\n[2]\n{PHH[:60]}\n[1]\n{PHH}", "hands.phhs")
    assert str(tally) == "2 hands read, 0 skipped, 1 rejected"
    assert "hands.phhs [2]: it is not TOML" in caplog.text


def test_the_noise_of_floats_is_read_through_but_a_real_fraction_is_kept(hands, tmp_path):
    text = (FILES / "float_noise.phh").read_text().replace("[10.0,", "[9.999999999999787,")
    (tmp_path / "hand.phh").write_text(f"{text}finishing_stacks = [9.950000000000001, 9.9, 10.15]")
    assert_same_hands(read_phh(tmp_path), read_phh(FILES / "float_noise.phh"))
    (tmp_path / "hand.phh").write_text(text.replace("0.30000000000000004", "0.30000001"))
    assert read_phh(tmp_path).decimals.tolist() == [8]


@pytest.mark.parametrize("block", [97, 1000, 2**20])
def test_where_a_file_is_cut_into_blocks_changes_nothing(block, hands, tmp_path, monkeypatch):
    write_phh(hands[:30], tmp_path / "hands.phhs")
    (tmp_path / "stars.txt").write_text(STARS * 3)
    monkeypatch.setattr(contents, "MOST_CHARACTERS", block)
    assert_same_hands(read_phh(tmp_path / "hands.phhs"), hands[:30])
    assert len(read_phh(tmp_path / "stars.txt")) == 3


def test_memory_does_not_grow_with_the_file(hands, tmp_path):
    write_phh(hands, tmp_path / "hands.phhs")
    text, peaks = (tmp_path / "hands.phhs").read_text(), []
    for copies in (2, 5):
        copied = (text.replace("\n[", f"\n[{copy}-") for copy in range(copies))
        (tmp_path / "hands.phhs").write_text("".join(f"\n{each}" for each in copied))
        tracemalloc.start()
        count = sum(map(len, read_phh_in_chunks([tmp_path], Tally())))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert count == copies * len(hands)
    assert peaks[1] < 1.3 * peaks[0]


def test_a_number_finds_the_same_hand_alone_and_among_all(tmp_path):
    (file := tmp_path / "hands.txt").write_text(STARS.replace("cat: raises", "") + STARS + SHOWDOWN)
    ((every, numbers),) = read_numbered(file)
    assert numbers.tolist() == [2, 3]
    assert_same_hands(next(read_numbered(file, 3))[0], every[1:])
    assert find_hand(file, 3).key == "200000000002"
