import numpy as np
import pytest
import torch
from support.tables import written_hand
from transformers import GPT2Config, GPT2LMHeadModel

from pokerbeliefs.core.metrics import metrics_table, select
from pokerbeliefs.core.project import REFERENCE_MODEL
from pokerbeliefs.hands.baselines import fit_baseline
from pokerbeliefs.model.vocabulary import BETTING, TOKENS
from pokerbeliefs.probes.rows import betting_rows
from pokerbeliefs.studies.circuits.ablation import Ablator, Unit, attention_at, units_of
from pokerbeliefs.studies.circuits.run import find_circuit, prune
from pokerbeliefs.studies.circuits.sources import SOURCES, source_of_tokens


@pytest.fixture(scope="module")
def rows(watched):
    return watched[:150]


@pytest.mark.parametrize("unit", [Unit(2, 1), Unit(1, None)])
@torch.no_grad()
def test_an_ablated_unit_writes_its_mean_for_the_token(model, rows, unit):
    """The stock model, one sequence at a time, with the means worked out in a dictionary."""
    points, block = rows.points(), model.transformer.h[unit.layer - 1]
    sequences = points.sequences.to_arrow().to_pylist()

    def run(change):
        for tokens in sequences:
            if unit.head is None:
                hook = block.mlp.register_forward_hook(
                    lambda _m, _i, out, t=tokens: change(t, out[0])
                )
            else:
                hook = block.attn.c_proj.register_forward_pre_hook(
                    lambda _m, given, t=tokens: change(t, given[0][0, :, 16:])
                )
            with hook:
                yield model(torch.tensor([tokens])).logits[0].log_softmax(1)[:, BETTING]

    seen = {}

    def note(tokens, outputs):
        for token, output in zip(tokens, outputs, strict=True):
            seen.setdefault(token, []).append(output.clone())

    def overwrite(tokens, outputs):
        outputs[:] = torch.stack([torch.stack(seen[token]).mean(0) for token in tokens])

    ablator = Ablator(model, points)
    for change, ablated in ((note, set()), (overwrite, {unit})):
        logs = list(run(change))
        expected = [
            logs[s][p] for s, p in zip(points.sequence_of_row, points.positions, strict=True)
        ]
        assert np.allclose(ablator.predict(points, ablated), np.stack(expected), atol=1e-3)
    assert not np.allclose(ablator.predict(points, set()), np.stack(expected), atol=0.1)


def test_attention_is_shared_out_among_the_right_tokens(model):
    hand = written_hand("d dh p1 AsAd, d dh p2 KsKd, p2 cbr 250, p1 cc, d db 2c7h9c, p1 cc, p2 cc")
    rows = betting_rows({"test": hand})[-1:].seen_from(np.array([0]))
    ((_, tokens, weights),) = attention_at(model, rows.points())
    words = dict.fromkeys(SOURCES, "")
    for token, source in zip(tokens[0], source_of_tokens(tokens, rows)[0], strict=True):
        words[SOURCES[source]] += f"{TOKENS[token]} "
    assert words == {
        "deciding_token": "p2 ",
        "viewers_cards": "As Ad ",
        "rest_of_deal": "<BOS> p1 p2 ?? ?? ",
        "board": "db 2c 7h 9c ",
        "own_actions": "p2 cbr 75% ",
        "others_actions": "p1 cc p1 cc ",
    }
    assert weights.sum(axis=3) == pytest.approx(np.ones((1, 2, 2)), abs=1e-5)
    assert weights.min() > 0
    assert model.config._attn_implementation == "sdpa"


def test_pruning_keeps_one_of_two_heads_that_stand_in_for_each_other():
    heads = [Unit(1, head) for head in range(6)]

    def kept(ablated):
        card = 1 - 0.5 * (heads[0] in ablated) - 0.001 * len(ablated)
        return np.array([[card], [1 - 0.8 * ({heads[1], heads[2]} <= ablated)]])

    left = [set(heads) - ablated for ablated in prune(frozenset(heads), kept, candidates=2)]
    assert left[4] in ({heads[0], heads[1]}, {heads[0], heads[2]})


@pytest.fixture(scope="module")
def study(watched, hands, settings):
    odds = {
        split: fit_baseline("present_state", hands[1000:1500], hands[1500:1600])([part])
        for split, part in {"validation": hands[250:330], "test": hands[330:480]}.items()
    }
    sizes = settings.circuits.hands.model_copy(update={"fit": 100, "validation": 30, "test": 40})
    quick = settings.circuits.model_copy(update={"hands": sizes, "candidates": 1, "random_sets": 4})
    return lambda model: metrics_table(find_circuit(model, watched, odds, quick)[0])


def test_heads_that_are_planted_idle_cost_nothing_and_are_left_out(reference, study):
    """A fifth block is added, whose heads and MLP write nothing."""
    padded = GPT2LMHeadModel(GPT2Config.from_pretrained(REFERENCE_MODEL, n_layer=5)).eval()
    padded.load_state_dict(reference.state_dict(), strict=False)
    idle = padded.transformer.h[4]
    for parameter in (*idle.attn.c_proj.parameters(), *idle.mlp.c_proj.parameters()):
        torch.nn.init.zeros_(parameter)
    metrics = study(padded)
    lost = select(metrics, metric="card_gap_lost")
    assert len(lost) == len(units_of(padded)) == 35
    assert not select(lost, layer=5)["value"].any()
    assert select(lost, variant="head")["value"].max() > 0.1
    assert not select(metrics, metric="in_circuit", layer=5)["value"].any()
    kept = select(metrics, metric="worse_gap_kept").set_index("features")["value"]
    assert kept["trained"] > 0.85 > kept["random_heads"]


def test_a_model_that_closes_no_gap_has_no_circuit(model, study):
    metrics = study(model)
    assert select(metrics, metric="heads_kept")["value"].item() == 4
    assert set(select(metrics, metric="worse_gap_kept")["value"]) == {1}
