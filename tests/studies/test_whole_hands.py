import pytest

from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.encoding import encode, in_view
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.studies.evaluation.whole_hands import is_legal, is_well_formed, sample_hands

HAND = (
    "<BOS> p1 AsAd p2 KsKd p2 cbr 100% p1 cc db 2c3c4c p1 cc p2 cc db 9d p1 cc p2 cc db 9h"
    " p1 cbr 50% p2 cc p1 sm AsAd p2 sm KsKd <EOS>"
)


@pytest.fixture(scope="module")
def heads_up(settings):
    return simulate(settings.game.model_copy(update={"players": 2}), 1, 0)


def test_every_simulated_hand_passes_in_any_view(hands):
    sequences = encode(hands[:300]).sequences
    for tokens in in_view(sequences, sequences.lengths % 7 - 1).to_arrow().to_pylist():
        assert is_well_formed(to_text(tokens), 6)
        assert is_legal(to_text(tokens), hands)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("p1 AsAd", "p1 As"),
        ("p2 KsKd p2", "p2"),
        ("2c3c4c", "2c3c"),
        ("db 9d", "db 9d8d"),
        ("db 9d", "db ??"),
        ("cbr 50%", "cbr"),
        ("p1 cc", "p3 cc"),
        ("p1 cc", "p1 <GAP>"),
        (" <EOS>", ""),
        (" <EOS>", " db 7h <EOS>"),
    ],
)
def test_a_broken_hand_is_not_well_formed(old, new):
    assert is_well_formed(HAND, 2)
    assert not is_well_formed(HAND.replace(old, new, 1), 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("db 9h", "db 9d"),
        ("db 9h", "db As"),
        ("p1 cc p2 cc", "p2 cc p1 cc"),
        ("p1 cc p2 cc", "p1 cc"),
        ("sm KsKd", "sm KsKh"),
        ("cbr 100%", "cbr 30%"),
        (" db 9h p1 cbr 50% p2 cc p1 sm AsAd p2 sm KsKd", ""),
    ],
)
def test_a_well_formed_hand_may_break_a_rule(heads_up, old, new):
    broken = HAND.replace(old, new, 1)
    assert is_legal(HAND, heads_up)
    assert is_well_formed(broken, 2)
    assert not is_legal(broken, heads_up)


def test_an_untrained_model_writes_no_hand(model):
    texts = sample_hands(model, 5, seed=0)
    assert len(set(texts)) == 5
    assert not any(is_well_formed(text, 6) for text in texts)
