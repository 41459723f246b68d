import numpy as np
import pytest
from support.tables import written_hand

from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.sequences import stored_chunks, write_sequences
from pokerbeliefs.model.settings import LossWeights
from pokerbeliefs.model.training.curriculum import HandCurriculum
from pokerbeliefs.model.training.examples import make_batch
from pokerbeliefs.model.vocabulary import ANS, BOS, FIRST_CARD, GAP, HIDDEN, PAD, to_text


@pytest.fixture(scope="module")
def sequences(hands):
    return encode(hands).sequences


def whole_rows(batch):
    return [[BOS, *row[row != PAD]] for row in batch.targets]


def test_infill_hides_up_to_six_words_and_scores_only_the_answer(sequences, settings):
    alike = LossWeights(action=1, size=1, dealt_card=1, other=1, infilled_hole_card=1, asked_card=1)
    mix = settings.examples.model_copy(update={"infill_share": 1, "loss_weights": alike})
    batch = make_batch(sequences[:300], mix, 0, np.random.default_rng(0))
    span_lengths = set()
    for row, (tokens, weights) in enumerate(zip(whole_rows(batch), batch.weights, strict=True)):
        question, answer = to_text(tokens).split(" <ANS> ")
        span = answer.removesuffix(" <EOS>")
        assert question.replace("<GAP>", span) == to_text(sequences[row : row + 1].tokens)
        assert to_text(batch.targets[row, weights > 0]) == answer
        span_lengths.add(len(span.split()))
    assert span_lengths == {1, 2, 3, 4, 5, 6}


def test_each_kind_of_token_has_its_weight(settings):
    weights = LossWeights(
        action=4, size=3, dealt_card=0, other=1, infilled_hole_card=0, asked_card=1
    )
    mix = settings.examples.model_copy(update={"infill_share": 0, "loss_weights": weights})
    hand = written_hand("d dh p1 AsAd, d dh p2 KsKd, p2 cbr 10000, p1 cc, p1 sm -, d db 2c3c4c")
    batch = make_batch(encode(hand).sequences, mix, 0, np.random.default_rng(0))
    assert batch.weights[0].tolist() == [1, 0, 0, 1, 0, 0, 1, 4, 3, 1, 4, 1, 1, 1, 1, 1, 0, 0, 0]
    assert np.array_equal(batch.inputs[0, 1:], batch.targets[0, :-1])


def test_learning_to_deal_does_not_ask_for_hole_cards_behind_a_gap(sequences, settings):
    weights = settings.examples.loss_weights.model_copy(update={"dealt_card": 2, "other": 1})
    mix = settings.examples.model_copy(update={"infill_share": 1, "loss_weights": weights})
    batch = make_batch(sequences[:1000], mix, 0.5, np.random.default_rng(0))
    found = set()
    for tokens, row_weights in zip(whole_rows(batch), batch.weights, strict=True):
        gap, first = tokens.index(GAP), tokens.index(ANS) + 1
        if tokens[first] >= FIRST_CARD:
            found.add((to_text(tokens[gap - 1 : gap]).strip("123456"), row_weights[first - 1]))
    assert found == {("p", 0), ("db", 2), ("sm", 1)}


def test_the_seat_view_shows_one_seat_chosen_evenly(sequences, settings):
    mix = settings.examples.model_copy(update={"infill_share": 0})
    batch = make_batch(sequences, mix, 0.5, np.random.default_rng(0))
    shown = batch.inputs[:, 2:19:3] != HIDDEN
    assert set(shown.sum(axis=1)) == {1, 6}
    assert shown[shown.sum(axis=1) == 1].sum(axis=0) == pytest.approx([250] * 6, rel=0.2)


@pytest.mark.parametrize("pools", [1, 3])
def test_an_epoch_shows_each_training_hand_once_and_no_held_out_hand(
    sequences, settings, pools, tmp_path
):
    plain = {"infill_share": 0, "seat_view_share": (0, 0), "shuffle_hands": 3000 // pools}
    write_sequences((sequences[at : at + 500] for at in range(0, 3000, 500)), tmp_path / "tokens")
    chunks = stored_chunks([tmp_path / "tokens"])
    curriculum = HandCurriculum(chunks, settings.examples.model_copy(update=plain), 1000, seed=0)
    steps = [batch for step in range(curriculum.steps) for batch in curriculum.step(step)]
    seen, held_out = (
        [to_text(row) for batch in batches for row in whole_rows(batch)]
        for batches in (steps, curriculum.validation())
    )
    assert len(held_out) == 150
    assert len(seen) == len(set(seen)) == 2850 // pools // 64 * 64 * pools
    assert not set(seen) & set(held_out)


def test_long_hands_are_counted_and_never_cut(sequences, settings, caplog):
    with caplog.at_level("INFO"):
        curriculum = HandCurriculum([lambda: sequences], settings.examples, context=64, seed=0)
    assert f"{(sequences.lengths > 61).sum()} too long" in caplog.text
    batches = [batch for step in range(curriculum.steps) for batch in curriculum.step(step)]
    whole = {to_text(row) for batch in batches for row in whole_rows(batch)}
    assert all(text.endswith("<EOS>") for text in whole)
    assert 61 <= max(batch.inputs.shape[1] + 1 for batch in batches) <= 64


def test_a_step_reads_only_its_own_pool(sequences, settings):
    read = []
    chunks = [
        lambda at=at: read.append(at) or sequences[at : at + 250] for at in range(0, 3000, 250)
    ]
    mix = settings.examples.model_copy(update={"shuffle_hands": 1000})
    curriculum = HandCurriculum(chunks, mix, context=192, seed=0)
    read.clear()
    curriculum.step(curriculum.steps - 1)
    assert read == [500, 1250, 2000, 2750]


def test_an_empty_gap_ends_the_hand_and_is_answered_with_nothing(hands, settings):
    mix = settings.examples.model_copy(update={"infill_share": 1, "empty_gap_share": 0.5})
    batch = make_batch(encode(hands[:400]).sequences, mix, 0, np.random.default_rng(0))
    texts = [to_text(row[row != PAD]) for row in batch.targets]
    is_empty = np.array([text.endswith("<GAP> <EOS> <ANS> <EOS>") for text in texts])
    assert is_empty.mean() == pytest.approx(0.5, abs=0.07)
    assert (np.count_nonzero(batch.weights[is_empty], axis=1) == 1).all()


def test_most_steps_ends_training_and_its_ramp_early(sequences, settings):
    mix = settings.examples.model_copy(update={"most_steps": 10, "seat_view_share": (0, 1)})
    curriculum = HandCurriculum([lambda: sequences], mix, context=192, seed=0)
    assert (curriculum.steps, curriculum.training_hands) == (10, 640)
    in_seat_view = [(batch.inputs == HIDDEN).any(axis=1) for batch in curriculum.step(9)]
    assert np.mean(in_seat_view) > 0.75
