"""Questions in training, and a model's answers, against the stock model reading plain text."""

import numpy as np
import pytest
import torch
from support.tables import written_hand

from pokerbeliefs.beliefs.ranges import HOLDING_NAMES
from pokerbeliefs.config import load_settings
from pokerbeliefs.model.asking import as_questions, holding_log_probabilities
from pokerbeliefs.model.encoding import encode, in_view
from pokerbeliefs.model.network import Learner, new_learner
from pokerbeliefs.model.tokenizer import new_tokenizer
from pokerbeliefs.model.training.examples import make_batch
from pokerbeliefs.model.training.questions import draw_questions
from pokerbeliefs.model.vocabulary import ANS, PAD, TOKENS, to_text


def asking(after_action=1, after_any_event=0, share=1):
    chances = {"after_action": after_action, "after_any_event": after_any_event}
    return load_settings(
        examples={"infill_share": 0, "questions": chances | {"share": share}}
    ).examples


def questions_as_text(batch):
    """For each question: its row, its first column, and the plain tokens that it stands for."""
    for row, column in zip(*np.nonzero(batch.inputs == ANS), strict=True):
        trunk = batch.inputs[row, : batch.positions[row, column]]
        yield (
            row,
            column,
            [*trunk, *batch.inputs[row, column : column + 3], batch.targets[row, column + 2]],
        )


def asked_in(actions, viewer, **chances):
    sequences = encode(written_hand(actions)).sequences
    rows, mix = sequences.padded(), asking(**chances).questions
    drawn = draw_questions(rows, np.array([viewer]), mix, np.random.default_rng(0))
    return [
        (to_text(rows[0, 7:at]), f"p{seat + 1}", sorted(TOKENS[card] for card in cards))
        for _, at, seat, cards in zip(*drawn, strict=True)
    ]


def test_it_is_asked_after_an_opponents_checks_calls_and_bets():
    hand = "d dh p1 AsAd, d dh p2 KsQd, p2 cc, p1 cbr 300, p2 cbr 900, p1 cbr 10000, p2 f"
    assert asked_in(hand, viewer=0) == [
        ("p2 cc p1 cbr 100% p2 cbr 100%", "p2", ["Ks", "Qd"]),
        ("p2 cc", "p2", ["Ks", "Qd"]),
    ]


def test_it_is_never_asked_for_cards_that_are_shown_or_not_on_record():
    play = "p2 cbr 10000, p1 cc, p2 sm KsQd, p1 sm AsAd, d db 2c3c4c, d db 9d, d db 9h"
    everywhere = {"after_action": 0, "after_any_event": 1}
    asked = asked_in(f"d dh p1 AsAd, d dh p2 KsQd, {play}", 0, **everywhere)
    assert [seen for seen, _, _ in asked] == ["p2 cbr all-in p1 cc", "p2 cbr all-in", ""]
    assert asked_in(f"d dh p1 AsAd, d dh p2 ????, {play}", 0, after_any_event=1) == []


def test_the_answer_is_the_dealt_cards_in_either_order_and_alone_has_weight(hands):
    sequences = encode(hands[:200]).sequences
    batch = make_batch(sequences, asking(0.6, 0.2), 1, np.random.default_rng(0))
    in_order = []
    for row, column, tokens in questions_as_text(batch):
        *seen, _, player, answer = to_text(tokens).split()
        whole = to_text(sequences[row : row + 1].tokens).split()
        place = whole.index(player) + 1
        assert seen[place] == "????"
        assert whole[place] in (answer, answer[2:] + answer[:2])
        assert batch.weights[row, column : column + 3].tolist() == [0, 0.5, 0.5]
        in_order.append(whole[place] == answer)
    assert np.mean(in_order) == pytest.approx(0.5, abs=0.04)


def test_being_asked_does_not_foretell_how_long_the_hand_will_be(hands):
    """A limit on the questions of a hand would fail this."""
    sequences = encode(hands).sequences
    rows, viewers = sequences.padded(), np.zeros(len(hands), int)
    some, every = (
        draw_questions(rows, viewers, asking(chance).questions, np.random.default_rng(0))
        for chance in (0.5, 1)
    )
    is_long = sequences.lengths > np.percentile(sequences.lengths, 75)
    for group in (is_long, ~is_long):
        share = group[some.hands].sum() / group[every.hands].sum()
        assert share == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("share", [0.3, 1])
def test_the_config_sets_the_share_of_seat_views_that_are_asked(hands, share):
    mix = asking(0, 1, share)
    batch = make_batch(encode(hands).sequences, mix, 0.5, np.random.default_rng(0))
    assert (batch.inputs == ANS).any(axis=1).mean() == pytest.approx(0.5 * share, abs=0.03)


def test_many_questions_in_one_pass_give_the_logits_of_each_alone(hands, model):
    sequences = encode(hands[:6]).sequences
    batch = make_batch(sequences, asking(1, 0.3), 0.8, np.random.default_rng(0))
    with torch.no_grad():
        together = Learner(model)(torch.tensor(batch.inputs), torch.tensor(batch.positions))
        asked = list(questions_as_text(batch))
        assert len(asked) > 30
        for row, column, tokens in asked:
            alone = model(torch.tensor([tokens[:-1]])).logits[0, -3:]
            torch.testing.assert_close(together[row, column : column + 3], alone, atol=1e-4, rtol=0)
        for row, length in enumerate(sequences.lengths - 1):
            alone = model(torch.tensor(batch.inputs[None, row, :length])).logits[0]
            torch.testing.assert_close(together[row, :length], alone, atol=1e-4, rtol=0)
    assert not batch.weights[batch.inputs == PAD].any()


def test_bfloat16_keeps_questions_apart_too(hands, settings):
    learner = new_learner(settings.model.model_copy(update={"weight_std": 0.15}), seed=0)
    batch = make_batch(encode(hands[:3]).sequences, asking(), 1, np.random.default_rng(0))
    parts = torch.tensor(batch.inputs), torch.tensor(batch.positions)
    with torch.no_grad():
        exact, unbranched = learner(*parts), learner(parts[0])
        with torch.autocast("cpu", torch.bfloat16):
            rounded = learner(*parts)
    in_questions = np.cumsum(batch.inputs == ANS, axis=1) > 0
    errors = [(logits - exact)[in_questions].abs().mean() for logits in (rounded, unbranched)]
    assert errors[0] < 0.05 * errors[1]


def test_a_holdings_chance_sums_both_orders_of_its_cards(hands, model):
    whole = in_view(encode(hands[:3]).sequences, np.array([0, 1, 2]))
    prompts = as_questions(
        whole.pieces(whole.offsets[:-1], np.array([19, 25, 22])), np.array([3, 4, 5])
    )
    chances, tokenizer = np.exp(holding_log_probabilities(model, prompts)), new_tokenizer()

    def chance_of(text):
        tokens = tokenizer(text, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            odds = model(tokens).logits[0, -3:-1].softmax(dim=-1)
        return odds[[0, 1], tokens[0, -2:]].prod().item()

    for row, holding in [(0, "AsKd"), (1, "2d2c"), (2, "Th9h")]:
        text = to_text(prompts[row : row + 1].tokens)
        both = chance_of(f"{text} {holding}") + chance_of(f"{text} {holding[2:]}{holding[:2]}")
        assert chances[row, HOLDING_NAMES.index(holding)] == pytest.approx(both, rel=1e-3)
