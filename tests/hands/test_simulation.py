import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.stats import chisquare
from support.tables import assert_same_hands, rough_hands, written_hand

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.play_style import play_statistics
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.hands.simulation import simulate, simulate_in_chunks
from pokerbeliefs.hands.storage import read_hands, write_hands


def test_shards_and_cores_do_not_change_the_hands(settings):
    whole = simulate(settings.game, 45000, seed=5)
    threaded = Hands.concatenate(list(simulate_in_chunks(settings.game, 45000, 5, threads=3)))
    assert_same_hands(whole, threaded, "styles")
    assert_same_hands(whole[777:800], simulate(settings.game, 23, seed=5, first=777), "styles")


def test_seeds_and_purposes_share_no_deal(settings):
    series = [simulate(settings.game, 2000, *key) for key in [(0, "fit"), (0, "test"), (1, "fit")]]
    deals = replay(Hands.concatenate(series)).outcomes["holes"].reshape(6000, -1)
    assert len(np.unique(deals, axis=0)) == 6000


def test_cards_and_styles_are_dealt_evenly(hands):
    assert chisquare(np.bincount(replay(hands).outcomes["holes"][:, :6].ravel())).pvalue > 0.001
    assert chisquare(np.bincount(hands.styles[:, :6].ravel())).pvalue > 0.001


def test_parquet_keeps_everything(population, tmp_path):
    hands, path = rough_hands(population, 500, seed=3), tmp_path / "hands.parquet"
    write_hands([hands[:200], hands[:0], hands[200:]], path)
    assert_same_hands(hands, read_hands(path), "styles")
    assert_same_hands(Hands.concatenate([hands, hands[:7]]), read_hands(path, path, most=507))


def test_a_damaged_file_is_refused_by_name(hands, tmp_path):
    write_hands(hands, path := tmp_path / "shard.parquet")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"shard\.parquet cannot be read"):
        read_hands(path)


def test_an_unknown_format_version_is_refused_by_name(tmp_path):
    table = pa.table({"x": [1]}, metadata={"pokerbeliefs.format": "hands/99"})
    pq.write_table(table, tmp_path / "future.parquet")
    with pytest.raises(InputError, match=r"future\.parquet has format hands/99"):
        read_hands(tmp_path / "future.parquet")


def test_play_statistics_on_two_known_hands():
    deal = "d dh p1 ????, d dh p2 ????"
    limped = written_hand(f"{deal}, p2 cc, p1 cc, d db 2c3c4d, p1 cbr 100, p2 f")
    all_in = written_hand(f"{deal}, p2 cbr 10000, p1 cc, d db 2c3c4d, d db 9s, d db Ks")
    rows = play_statistics(Hands.concatenate([limped, all_in]))
    expected = {"vpip": 0.75, "pfr": 0.25, "flops_seen": 1, "showdowns": 0.5}
    assert {row["metric"]: row["value"] for row in rows} == expected
