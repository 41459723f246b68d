from dataclasses import replace
from itertools import product

import eval7
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tables import written_hand

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.model.vocabulary import to_text
from pokerbeliefs.probes.balancing import lowest_percentiles
from pokerbeliefs.probes.experiment import run_experiment
from pokerbeliefs.probes.predictors import usual_plan
from pokerbeliefs.probes.probe_set import Extracted, read_probe_set, write_probe_set
from pokerbeliefs.probes.sampling import RowSampler, draw_probe_set
from pokerbeliefs.probes.settings import TARGETS_OF_CARDS
from pokerbeliefs.probes.targets import TARGETS, Target, postflop

WHEEL = (
    "d dh p1 As2d, d dh p2 KsKd, p2 cbr 250, p1 cc, d db 3c4h5d, p1 cbr 9750, p2 cc,"
    "p1 sm -, p2 sm -, d db 9s, d db 9d"
)
COUNTS = st.lists(st.integers(1, 300), min_size=2, max_size=9)


def texts(probe_set):
    return [to_text(tokens) for tokens in probe_set.inputs.to_arrow().to_pylist()]


@given(COUNTS)
def test_balancing_is_appendix_h(counts):
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    lowest = lowest_percentiles(labels, [40, 30, 35], None)
    for percentile in (30, 35, 40):
        cap = max(int(np.percentile(counts, percentile)), 10)
        assert np.bincount(labels[lowest <= percentile]).tolist() == [min(c, cap) for c in counts]


def test_a_row_limit_shrinks_the_common_classes_and_keeps_the_rare():
    labels = np.repeat([0, 1, 2, 3], [9000, 8000, 7000, 30])
    assert np.bincount(labels[lowest_percentiles(labels, [40], 630) == 40]).tolist() == [
        200
    ] * 3 + [30]


@pytest.mark.parametrize("target", ["hand_rank_9", "equity_postflop", "range_classes"])
def test_chunks_of_hands_give_the_set_that_all_at_once_give(hands, settings, target):
    limits = settings.probes.sets.most_rows.model_copy(update={"fit": 400})
    sets = settings.probes.sets.model_copy(update={"most_rows": limits})
    whole, streamed = (
        RowSampler(source, "fit", sets, 192, settings.game.agents).probe_set(
            "decision", TARGETS[target]
        )
        for source in (hands, lambda: (hands[at : at + 700] for at in range(0, 3000, 700)))
    )
    assert 350 < len(whole) <= 400
    assert whole.rows.equals(streamed.rows)
    assert texts(whole) == texts(streamed)
    assert np.array_equal(whole.labels, streamed.labels)
    assert np.array_equal(whole.public, streamed.public)


def test_rank_labels_are_eval7s_for_the_cards_shown(hands, settings):
    sampler = RowSampler(hands, "fit", settings.probes.sets, 192)
    probe_set = sampler.probe_set("paper", TARGETS["hand_rank_9"])
    assert len(set(probe_set.labels)) >= 8
    for text, label in zip(texts(probe_set), probe_set.labels, strict=True):
        cards = text.removeprefix("<BOS> ")
        value = eval7.evaluate([eval7.Card(cards[at : at + 2]) for at in range(0, len(cards), 2)])
        assert eval7.handtype(value).lower() == probe_set.classes[label]


@pytest.mark.parametrize(
    ("site", "target", "text", "label"),
    [
        ("paper", "hand_rank_9", "As2d3c4h5d", 4),
        ("paper", "equity", "p1 As2d p2 ???? p2 cbr 75% p1 cc db 3c4h5d p1 cbr all-in", 0.88),
        ("decision", "hand_rank_9", "p1 As2d p2 ???? p2 cbr 75% p1 cc db 3c4h5d p1", 4),
        ("decision", "action", "p1 ???? p2 KsKd p2", 2),
        (
            "paper",
            "action",
            "p1 As2d p2 KsKd p2 <GAP> p1 cc db 3c4h5d p1 cbr all-in p2 cc "
            "p1 sm As2d p2 sm KsKd db 9s db 9d <EOS> <ANS>",
            2,
        ),
        (
            "paper",
            "action",
            "p1 As2d p2 KsKd p2 cbr 75% p1 cc db 3c4h5d p1 cbr all-in p2 cc "
            "p1 <GAP> p2 sm KsKd db 9s db 9d <EOS> <ANS>",
            3,
        ),
    ],
)
def test_what_each_site_shows_the_model(site, target, text, label, settings):
    sampler = RowSampler(written_hand(WHEEL), "test", settings.probes.sets, 192)
    probe_set = sampler.probe_set(site, TARGETS[target])
    assert probe_set.labels[texts(probe_set).index(f"<BOS> {text}")] == pytest.approx(
        label, abs=0.04
    )


@pytest.mark.parametrize(
    ("site", "target"), [*product(["paper"], TARGETS_OF_CARDS), *product(["decision"], TARGETS)]
)
def test_unknown_cards_give_no_rows_and_the_empty_set_is_stored(site, target, settings, tmp_path):
    deal = "d dh p1 ??2d, d dh p2 ????, p2 cc, p1 cc, d db 3c4h5d, p1 cc, p2 cc"
    hidden = Hands.concatenate([written_hand(deal)] * 2)
    probe_set = RowSampler(hidden, "test", settings.probes.sets, 192).probe_set(
        site, TARGETS[target]
    )
    write_probe_set(probe_set, tmp_path / "rows.parquet")
    assert len(read_probe_set(tmp_path / "rows.parquet")) == 0


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (lambda rows, _: 1, "one finite number"),
        (lambda rows, _: rows["pot"] * np.nan, "one finite number"),
        (lambda rows, _: rows["street"], "indices into"),
        (lambda rows, _: rows["street"] / 4, "indices into"),
    ],
)
def test_a_users_target_with_unusable_labels_is_refused(label, message, hands, settings):
    sampler = RowSampler(hands[:50], "fit", settings.probes.sets, 192)
    with pytest.raises(InputError, match=message):
        sampler.probe_set("decision", Target(label, postflop, ("no", "yes")))


def test_equity_at_the_paper_site_stands_beside_the_number_of_opponents(hands, settings):
    splits = {"fit": hands[:600], "validation": hands[600:800], "test": hands[800:1200]}
    rows = draw_probe_set(splits, "paper", TARGETS["equity"], settings.probes.sets)
    blank = {name: [np.zeros((len(rows), 1))] for name in ("trained", "untrained")}
    data = Extracted(rows, blank, np.zeros((len(rows), 80)))
    plan = replace(usual_plan(rows.pooled), kinds=("linear",))
    metrics = run_experiment({"simulated": data}, settings.probes.fitting, plan=plan).metrics
    r = select(metrics_table(metrics), analysis="probes", features="opponents", metric="r")
    test = rows.rows["split"] == "test"
    left = [5 - text.count(" f") + text.endswith(" f") for text in np.array(texts(rows))[test]]
    by_count = pd.Series(rows.labels[test]).groupby(np.array(left)).transform("mean")
    assert r["value"].item() == pytest.approx(
        np.corrcoef(by_count, rows.labels[test])[0, 1], abs=0.02
    )
