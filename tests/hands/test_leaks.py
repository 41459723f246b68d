"""What a model may not be shown of real hands."""

from dataclasses import replace

import numpy as np
import pytest
from support.tables import written_hand

from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.phh.writer import write_phh
from pokerbeliefs.hands.phh_reader import read_phh
from pokerbeliefs.hands.replay import cards_are_known, is_betting, replay
from pokerbeliefs.hands.showdown_cards import (
    DealtCards,
    with_showdown_cards,
    without_showdown_cards,
)
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.hands.splitting import identities
from pokerbeliefs.hands.storage import read_hands, write_hands
from pokerbeliefs.hands.unseen import Seen, write_test_hands
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.vocabulary import to_text

SHOWDOWN = "p2 cbr 10000, p1 cc, p1 sm AsAd, p2 sm KsKd"


def labelled_decisions(hands):
    decisions = replay(hands).decisions
    return np.count_nonzero(cards_are_known(decisions) & is_betting(decisions))


def test_cards_from_a_showdown_reach_neither_the_deal_nor_a_label():
    hand = written_hand(f"d dh p1 ????, d dh p2 Ks, d dh p2 ??, {SHOWDOWN}")
    play = "p2 cbr all-in p1 cc p1 sm AsAd p2 sm KsKd"
    assert to_text(encode(hand).sequences.tokens) == f"<BOS> p1 ???? p2 Ks?? {play}"
    assert labelled_decisions(hand) == 0
    as_played = encode(with_showdown_cards(hand)).sequences.tokens
    assert to_text(as_played) == f"<BOS> p1 AsAd p2 KsKd {play}"


@pytest.mark.parametrize("source", ["room/all.phhs [{}]", "room/{}.phh"])
@pytest.mark.parametrize(
    ("when_folded", "at_showdown", "labelled"),
    [
        ("???? ????", "AsAd KsKd", 0),
        ("???? ????", "AsAd ????", 0),
        ("???? 2c3d", "AsAd KsKd", 0),
        ("???? 2c3d", "???? KsKd", 3),
        ("7h8h 2c3d", "AsAd KsKd", 4),
    ],
)
def test_dealt_cards_count_only_if_a_source_gives_them_whatever_happens(
    source, when_folded, at_showdown, labelled
):
    def dealt(cards, play):
        return written_hand("d dh p1 {}, d dh p2 {}, ".format(*cards.split()) + play)

    hands = Hands.concatenate([dealt(when_folded, "p2 f")] * 2 + [dealt(at_showdown, SHOWDOWN)])
    hands = replace(hands, sources=np.array([source.format(key) for key in range(3)], object))
    fair = without_showdown_cards(hands)
    assert labelled_decisions(fair) == labelled
    assert to_text(encode(fair[2:]).sequences.tokens).endswith("p1 sm AsAd p2 sm KsKd")


def test_online_hands_lose_the_cards_that_foretell_a_showdown_and_pluribus_keeps_all(phh_dataset):
    online, pluribus = (read_phh(phh_dataset / name) for name in ("online", "pluribus"))
    assert labelled_decisions(online) > 500
    both = without_showdown_cards(Hands.concatenate([online, pluribus]))
    assert labelled_decisions(both[: len(online)]) == 0
    assert np.array_equal(both[len(online) :].events, pluribus.events)


def test_no_hand_that_a_model_saw_is_scored_not_even_an_exported_simulated_one(settings, tmp_path):
    write_phh(simulate(settings.game, 60, seed=4, first=70), tmp_path / "exported.phhs")
    write_hands(hands := read_phh(tmp_path / "exported.phhs"), tmp_path / "all.parquet")
    seen = Seen(identities(hands[50:]), [(settings.game, 100, 4), (settings.game, 200, 5)])
    out = tmp_path / "test.parquet"
    counts = write_test_hands(tmp_path / "all.parquet", seen, DealtCards([hands]), 10, out)
    assert counts == {"hands_seen_by_model": 40, "hands_turned_face_down": 0}
    assert np.array_equal(read_hands(out).events, hands[30:50:2].events)
