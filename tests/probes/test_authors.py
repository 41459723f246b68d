import re
from collections import Counter

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support.tables import written_hand

from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.model.vocabulary import PAD, TOKENS, to_text
from pokerbeliefs.probes.authors_inputs import action_set, equity_set, hand_rank_set
from pokerbeliefs.probes.authors_stream import mean_hidden_states
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.studies.authors.run import probe_as_authors

SHOWDOWN = (
    "d dh p1 AsKs, d dh p2 2c2d, p2 cbr 300, p1 cc, d db QsJsTs, p1 cc, p2 cc, d db 3h, p1 cc,"
    " p2 cc, d db 4h, p1 cc, p2 cc, p1 sm AsKs, p2 sm 2c2d"
)


def texts(probe_set):
    return [to_text(tokens) for tokens in probe_set.inputs.to_arrow().to_pylist()]


def test_rank_is_that_of_the_first_seats_cards_and_the_last_deal(hands):
    probe_set = hand_rank_set([hands], "fit", 10_000, 0)
    shapes = {(1,): "high card", (2,): "pair", (2, 2): "two pair", (3,): "trips"}
    for text, label, hand in zip(
        texts(probe_set), probe_set.labels, probe_set.rows["hand"], strict=True
    ):
        cards = re.findall("[2-9TJQKA][cdhs]", text.replace("<PAD>", ""))
        repeats = tuple(n for n in Counter(card[0] for card in cards).values() if n > 1)
        assert probe_set.classes[label] == shapes[repeats or (1,)]
        events = hands[hand : hand + 1].events
        dealt = [*events["cards"][0], *events["cards"][events["kind"] == 5][-1]]
        assert cards == [TOKENS[TOKENS.index("2c") + card] for card in dealt if card < 52]
    assert np.mean([text.count("<PAD>") == 2 for text in texts(probe_set)]) > 0.95


def test_an_action_is_one_event_without_its_verb():
    probe_set = action_set(written_hand(SHOWDOWN), "fit", 99)
    shown = dict(zip(texts(probe_set), np.array(probe_set.classes)[probe_set.labels], strict=True))
    assert shown == {
        "p2 100% <PAD>": "cbr",
        "p1 <PAD> <PAD>": "cc",
        "p2 <PAD> <PAD>": "cc",
        "p1 AsKs": "sm",
        "p2 2c2d": "sm",
    }


def test_equity_is_on_the_final_board_with_shown_cards_masked(settings):
    probe_set = equity_set(written_hand(SHOWDOWN), "fit", 192, settings.authors)
    (text,) = texts(probe_set)
    assert text.startswith("<BOS> p1 AsKs p2 ???? p2 cbr")
    assert text.endswith("p1 sm ???? p2 sm ???? <EOS>")
    assert probe_set.labels.tolist() == [1]


@torch.no_grad()
def test_the_mean_is_over_transformers_hidden_states_with_padding(model, hands):
    inputs = action_set(hands[:5], "fit", 99).inputs
    tokens = torch.tensor(inputs.padded())
    states = model(tokens, attention_mask=tokens != PAD, output_hidden_states=True).hidden_states
    expected = torch.stack(states).mean(dim=2).numpy()
    assert np.array(mean_hidden_states(model, inputs)) == pytest.approx(expected, abs=1e-4)


def test_the_linear_probe_scores_as_the_authors_logistic_regression(reference, hands, settings):
    splits = {"fit": hands[:2000], "validation": hands[2000:2300], "test": hands[2300:]}
    probe_set = ProbeSet.concatenate(
        [action_set(part, name, 2000) for name, part in splits.items()]
    )
    layer = mean_hidden_states(reference, probe_set.inputs)[1]
    fitting = settings.authors.fitting.model_copy(update={"hidden_width": 2, "batch_size": 2})
    fitting = fitting.model_copy(update={"mlp": fitting.mlp.model_copy(update={"steps": 1})})
    rows = metrics_table(probe_as_authors("action", probe_set, {"trained": [layer]}, fitting))
    ours = select(rows, analysis="probes", features="trained", probe="linear").set_index("metric")

    fit, test = (probe_set.rows["split"] == split for split in ("fit", "test"))
    theirs = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    predicted = theirs.fit(layer[fit], probe_set.labels[fit]).predict(layer[test])
    for metric, score in {
        "accuracy": accuracy_score,
        "balanced_accuracy": balanced_accuracy_score,
    }.items():
        assert ours["value"][metric] == pytest.approx(
            score(probe_set.labels[test], predicted), abs=0.01
        )
