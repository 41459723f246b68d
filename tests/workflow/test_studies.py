import re
import shutil

import pytest
import torch
import yaml
from support import ROOT
from support.policies import FROM_THE_DOCS, agents_of
from support.reports import assert_report_can_be_checked
from support.workflow import Lab
from transformers import GPT2LMHeadModel

from pokerbeliefs.core.metrics import select
from pokerbeliefs.hands.phh.writer import write_phh
from pokerbeliefs.hands.splitting import split_hands
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.report.comparison import compare, read_recipes

pytestmark = pytest.mark.slow

NO_EXTRAS = dict.fromkeys(
    ["toy", "authors", "next_move", "interchange", "patching", "lens", "autoencoder", "circuits"],
    False,
)
ONE_PROBE = {
    "studies": NO_EXTRAS | dict.fromkeys(["beliefs", "steering", "erasure"], False),
    "probes": {"targets": {"paper": [], "decision": ["equity_postflop"]}},
    "maps": {"methods": []},
}
TABLE = "results/smoke/metrics.csv"


def test_a_sweep_shares_hands_and_probes_a_checkpoint(empty_lab, visit):
    study = ONE_PROBE | {"sweep": {"model.width": [16, 32]}, "probed_steps": [20]}
    jobs = empty_lab.stale(**study, seeds=[0, 1])
    assert (jobs["train"], jobs["encode"], jobs["probe_sets"], jobs["probe"]) == (4, 2, 2, 8)

    empty_lab.run(**study, seeds=[1])
    scores = select(empty_lab.metrics(), metric="card_gap_closed", variant="all", seed=1)
    assert set(scores["model"]) == {"width_16", "width_32", "width_16@20", "width_32@20"}
    assert scores["value"].nunique() == 4
    columns = scores.set_index("model")[["model.width", "step"]].fillna(0)
    assert columns.loc[["width_16", "width_32@20"]].to_numpy().tolist() == [[16, 0], [32, 20]]
    page = visit(empty_lab.results / "report.html")
    assert page.inner_text("#verdicts") == "Claims about width_16"
    assert_report_can_be_checked(page, empty_lab.metrics())
    table = compare(read_recipes([empty_lab.results])).table.set_index(["measure", "recipe"])
    row, by_model = table.loc["card gap closed", "width_32"], scores.set_index("model")["value"]
    assert row["paired"]
    assert row["difference"] == pytest.approx(by_model["width_32"] - by_model["width_16"])
    for name in ("score_across_runs", "score_over_training"):
        assert (empty_lab.results / "figures" / f"{name}.png").exists()


def test_a_named_model_skips_training_and_a_users_target_is_probed(empty_lab, model_folder, visit):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    (source,) = (block for block in blocks if "flush_draw =" in block)
    (empty_lab.folder / "my_targets.py").write_text(source)
    probes = {"targets": {"paper": [], "decision": ["my_targets.py:flush_draw"]}}
    study = ONE_PROBE | {"trained_model": str(model_folder), "probes": probes}
    assert "rule train" not in empty_lab.run(**study)
    assert len(select(empty_lab.metrics(), analysis="probes", target="flush_draw"))
    assert_report_can_be_checked(visit(empty_lab.results / "report.html"), empty_lab.metrics())
    adopted = empty_lab.results / "models/main-seed0/trained/model.safetensors"
    assert adopted.read_bytes() == (model_folder / "model.safetensors").read_bytes()

    (empty_lab.folder / "my_targets.py").write_text(source.replace("== 4", "== 3"))
    assert {"probe_sets", "probe"} <= set(empty_lab.stale(**study))


def test_a_users_targets_go_wherever_ours_do(empty_lab, model_folder):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    mine = [block for block in blocks if re.search(r"(flush|opponent)_draw = ", block)]
    (empty_lab.folder / "mine.py").write_text("\n".join([*mine, "again = opponent_draw"]))
    empty_lab.run(
        trained_model=str(model_folder),
        studies=NO_EXTRAS | {"answers": False},
        maps={"methods": []},
        pages={"examples": 0},
        probes={"targets": {"paper": [], "decision": ["mine.py:again"]}},
        beliefs={"targets": ["mine.py:opponent_draw"]},
        edits={"targets": ["mine.py:opponent_draw", "mine.py:flush_draw"]},
    )
    metrics = empty_lab.metrics()
    for target in ("opponent_draw", "again"):
        prior = select(
            metrics,
            analysis="probes",
            target=target,
            features="never_updates",
            probe="linear",
            metric="r2",
        )
        r2 = prior.set_index("variant")["value"]
        assert r2["natural"] > 0.7 > r2["less_prior"]
    for edit in ("steering", "erasure"):
        assert set(select(metrics, analysis=edit)["target"]) == {"opponent_draw", "flush_draw"}


def test_real_hands_fine_tune_a_model_and_what_cannot_be_scored_is_stated(
    empty_lab, hands, model_folder
):
    (data := empty_lab.folder / "data").mkdir()
    write_phh(hands[:500], data / "known.phhs")
    shutil.copy(data / "known.phhs", empty_lab.folder / "copies.phhs")
    hidden = re.sub(r"(d dh p\d|sm) \w{4}", r"\1 ????", (data / "known.phhs").read_text())
    (empty_lab.folder / "hidden.phhs").write_text(hidden)
    write_phh(split_hands(hands[:500], 0.2)[0][:5], empty_lab.folder / "spent.phhs")
    others = {name: f"{name}.phhs" for name in ("copies", "hidden", "spent")}
    study = ONE_PROBE | {
        "studies": NO_EXTRAS,
        "real_hands": {"examples": "data"} | others,
        "train_on": "examples",
        "model": {"pretrained": str(model_folder), "mlp_width": 32},
    }
    empty_lab.run(TABLE, **study)
    tested = select(empty_lab.metrics(), metric="hands_too_long").set_index("dataset")["n"]
    assert 70 < tested["examples"] == tested["copies"] < 130
    assert tested["spent"] == 0
    summary = (empty_lab.results / "summary.txt").read_text()
    assert "Left out: Beliefs" in summary
    assert "Left out: Steering" in summary
    assert "no test hand has known cards" in summary
    assert "spent: 5 of 5 hands read; 5 are not scored" in summary
    assert select(empty_lab.metrics(), dataset="hidden", analysis="probes").empty


def test_the_paper_config_runs_with_only_its_counts_and_batch_cut(tmp_path):
    lab = Lab(tmp_path, base="paper")
    lab.run(
        hands={"model": 20, "fit": 200, "validation": 100, "test": 100, "maps": 60},
        examples={"batch_size": 4, "epochs": 1},
        evaluation={"hands": 2, "baseline_hands": 100, "sampled_moves": 4, "token_loss_hands": 2},
        probes={
            "targets": {"paper": ["hand_rank_4", "equity"], "decision": ["equity_postflop"]},
            "sets": {"most_rows": {"fit": 12, "validation": 10, "test": 10}},
            "fitting": {"linear": {"steps": 2}, "mlp": {"steps": 2}, "batch_size": 8},
        },
        authors={
            "rows": dict.fromkeys(
                ["hand_rank_4", "action", "equity"],
                dict.fromkeys(["fit", "validation", "test"], 10),
            ),
            "wide_layers": 1,
            "fitting": {
                "hidden_width": 8,
                "linear": {"steps": 2},
                "mlp": {"steps": 2},
                "batch_size": 8,
            },
        },
        maps={"sizes": [100], "layers": [1], "methods": ["pca"]},
    )
    trained = load_model(lab.results / "models/main-seed0/trained")
    assert 85e6 < trained.num_parameters() < 88e6
    source = GPT2LMHeadModel.from_pretrained("openai-community/gpt2")
    ours, theirs = (model.transformer.h[5].mlp.c_fc.weight for model in (trained, source))
    assert not torch.equal(ours, theirs)
    assert torch.allclose(ours, theirs, atol=1e-3)
    assert set(select(lab.metrics(), analysis="probe_layers")["layer"]) == set(range(13))
    shutil.rmtree(lab.results)


def test_objectives_are_compared_and_only_the_asked_model_is_asked(empty_lab):
    objectives = yaml.safe_load((ROOT / "config/objectives.yaml").read_text())["sweep"]
    del objectives["objective"]["next_token"]
    empty_lab.run(
        "results/smoke/figures/belief_across_recipes.png",
        sweep=objectives,
        studies=NO_EXTRAS | {"steering": False, "erasure": False},
        probes={"targets": {"paper": [], "decision": []}},
        beliefs={"targets": ["range_169"]},
        maps={"methods": []},
        real_hands={},
    )
    scores = select(empty_lab.metrics(), metric="range_gap_closed", features="trained")
    variants = scores.groupby("objective")["variant"].agg(set)
    assert variants["paper"] == {"showdown"}
    assert variants["questions"] == {"showdown", "all", "preflop", "flop", "turn", "river"}


OF_BELIEFS = {
    "studies": dict.fromkeys(["toy", "authors", "patching", "lens", "autoencoder"], False),
    "probes": {"targets": {"paper": [], "decision": []}},
    "maps": {"methods": []},
}


def test_every_study_of_beliefs_runs_on_the_policy_in_the_docs(empty_lab):
    study = OF_BELIEFS | {"game": {"agents": agents_of(FROM_THE_DOCS, empty_lab.folder)}}
    empty_lab.run(**study)
    metrics = empty_lab.metrics()
    ran = {"answers", "belief_additivity", "conditional", "matched_futures", "circuits"}
    assert ran | {"steering", "interchange", "erasure"} <= set(metrics["analysis"])
    losses = select(metrics, analysis="belief_behaviour", metric="log_loss", variant="all")
    by_predictor = losses.set_index("features")["value"]
    assert by_predictor["observer"] < by_predictor["never_updates"]
    assert empty_lab.stale(**study) == {}

    agents_of(FROM_THE_DOCS.replace("0.9", "0.8"), empty_lab.folder)
    assert {"simulate", "train", "observe", "history_network"} <= set(empty_lab.stale(**study))


def test_a_policy_is_fitted_and_its_model_is_scored_only_on_hands_that_it_never_saw(
    empty_lab, hands
):
    (data := empty_lab.folder / "data").mkdir()
    for sitting in range(7):
        write_phh(hands[100 * sitting : 100 * sitting + 100], data / f"{sitting}.phhs")
    quick = {"real_play": {"fitting": {"teachers": 1, "steps": 150, "weight_decays": [0.1]}}}
    empty_lab.run("results/smoke/policies/examples/policy.safetensors", **quick)
    shutil.copy(empty_lab.results / "policies/examples/policy.safetensors", empty_lab.folder)

    study = OF_BELIEFS | quick | {"game": {"agents": {"policy": "policy.safetensors"}}}
    empty_lab.run(**study | {"studies": study["studies"] | {"real_play": True}})
    summary = (empty_lab.results / "summary.txt").read_text()
    assert "700 of 700 hands read; 600 are not scored" in summary
    assert "Left out: A draw or a made hand" in summary
    nats = select(empty_lab.metrics(), analysis="real_play", metric="nats_gained", variant="all")
    by_reader = nats.set_index("features")["value"]
    assert by_reader["fitted_policy"] > 0.3 > by_reader["trained"]
    assert (empty_lab.results / "figures/real_play.png").exists()
