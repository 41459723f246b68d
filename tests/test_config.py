import pytest
import yaml
from support import FAULT_CASES, ROOT

from pokerbeliefs.config import load_settings, read_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.overlays import read_assignment
from pokerbeliefs.core.project import REFERENCE_MODEL, SHIPPED_MODELS
from pokerbeliefs.report.cautions import cautions


def load(text, tmp_path):
    (path := tmp_path / "my study.yaml").write_text(text, encoding="utf-8-sig")
    return load_settings(path)


@pytest.mark.parametrize("path", sorted((ROOT / "config").glob("*.yaml")), ids=lambda p: p.stem)
def test_each_shipped_config_is_valid_and_named_after_its_file(path):
    assert load_settings(path).name == path.stem.replace("config", "default")


def test_the_paper_config_is_the_papers_recipe():
    paper = load_settings(ROOT / "config" / "paper.yaml")
    model, examples, training = paper.model, paper.examples, paper.training
    assert (paper.hands.model > 2_000_000, paper.hands.maps) == (True, 600_000)
    steps = paper.hands.model * 0.95 // 128 * 20
    assert training.warmup_share * steps == pytest.approx(100, abs=1)
    assert training.warmup_share + training.decay_share == pytest.approx(1)
    assert (training.clip_norm, examples.empty_gap_share) == (1, 0.5)
    assert (model.pretrained, model.heads, model.width) == ("openai-community/gpt2", 12, 768)
    assert (examples.infill_share, examples.seat_view_share) == (1, (0, 0))
    assert (examples.batch_size, examples.accumulation, examples.epochs) == (64, 2, 20)
    assert (training.optimizer, training.betas, training.epsilon) == ("adamw", (0.9, 0.95), 1e-8)
    assert (training.learning_rate, training.checkpoint_every, training.patience) == (5e-5, 5000, 3)


def test_numbers_that_yaml_reads_as_text_are_numbers(tmp_path):
    text = "hands: {model: 2e6}\ntraining: {learning_rate: 5e-5}"
    assert isinstance(yaml.safe_load(text)["hands"]["model"], str)
    settings = load(text, tmp_path)
    assert (settings.hands.model, settings.training.learning_rate) == (2_000_000, 5e-5)
    assert settings.name == "my_study"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modle: {layers: 2}", "modle: no such setting"),
        ("model: {layer: 2}", "model.layer: no such setting"),
        ("model: {layers: two}", "model.layers: should be a number"),
        ("model: {layers: true}", "model.layers: should be a number"),
        ("model: {layers: 4.5}", "model.layers"),
        ("model: {heads: 5}", "model: width must be a multiple of heads"),
        ("maps: {layers: [5]}", "maps.layers"),
        ("model: 3", "model: "),
        ("game: {players: 11}", "game.players"),
        ("game: {agents: {traits: {tightness: [3, 2]}}}", "game.agents.traits.tightness"),
        ("training: {learning_rate: .nan}", "training.learning_rate"),
        ("hands: {model: 30}", "hands.model"),
        ("probes: {targets: {decision: [rank]}}", "probes.targets.decision.0"),
        ("probes: {targets: {decision: ['none.py:mine']}}", "none.py does not exist"),
        ("real_hands: {'=cmd()': hands}", "real_hands"),
        ("real_hands: {simulated: hands}", "real_hands"),
        ("name: ../elsewhere", "name: "),
        ("train_on: pluribus", "train_on"),
        ("sweep: {game.players: [2, 3]}", "sweep: game.players"),
        ("sweep: {model.depth: [2, 3]}", "sweep: model.depth: no such setting"),
        ("seeds: [1, 1]", "listed twice"),
        ("probed_steps: [501]", "probed_steps"),
        ("probed_steps: [500000]", "probed_steps"),
        ("model: {layers: 2}\nmodel: {width: 32}", "model: given again on line 2"),
        ("model: [", "is not YAML"),
    ],
)
def test_a_wrong_setting_is_refused_by_its_key(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load(text, tmp_path)


def test_a_sweep_crosses_settings_with_seeds():
    sweep = {"model.width": [32, 64], "examples.loss_weights.size": [0]}
    recipes = load_settings(sweep=sweep, seeds=[3, 4]).recipes()
    assert list(recipes) == [(f"width_{w}-size_0", seed) for w in (32, 64) for seed in (3, 4)]
    recipe = recipes["width_32-size_0", 4]
    assert (recipe.model.width, recipe.examples.loss_weights.size, recipe.seed) == (32, 0, 4)


def test_a_sweep_may_name_whole_changes():
    named = {"plain": None, "asked": {"examples": {"questions": {"share": 1}, "most_steps": 7}}}
    settings = load_settings(sweep={"objective": named, "model.layers": [2]})
    plain, asked = settings.recipes().values()
    assert (plain.examples.questions.share, asked.examples.questions.share) == (0, 1)
    assert asked.model.layers == 2
    assert settings.swept_values()["objective_asked-layers_2"] == {
        "objective": "asked",
        "model.layers": 2,
    }


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"dose": {"a": {}}}, "cannot name a new column"),
        ({"size": {"a": {"hands": {"model": 5}}}}, "may change only model"),
        ({"size": {"a": 3}}, "may change only model"),
        ({"model.width": {"a": 32}}, "should have a list"),
    ],
)
def test_a_wrong_named_sweep_is_refused(sweep, message):
    with pytest.raises(InputError, match=message):
        load_settings(sweep=sweep)


def test_an_adopted_model_counts_as_asked_only_by_its_record(model_folder):
    for folder, share in {
        model_folder: 0,
        SHIPPED_MODELS["reference"]: 0,
        SHIPPED_MODELS["asked"]: 1,
    }.items():
        settings = load_settings(trained_model=folder, examples={"questions": {"share": 0.5}})
        assert settings.examples.questions.share == share


@pytest.mark.parametrize("name", ["1.10", "010", "no", "2027-01-04", "1e3"])
def test_a_name_is_the_text_as_typed(name, tmp_path):
    assert load(f"name: {name}", tmp_path).name == name
    assert read_settings([], [read_assignment(f"name={name}")]).name == name


def test_an_account_may_be_a_number_and_a_leading_zero_is_not_octal(tmp_path):
    assert load_settings(FAULT_CASES / "numeric_account.yaml").slurm.account == "123456"
    assert load("model: {layers: 010}", tmp_path).model.layers == 10


def test_null_on_the_command_line_is_null():
    words = "model={pretrained: null}", "trained_model=null", "training={patience: null}"
    settings = read_settings([ROOT / "config" / "paper.yaml"], map(read_assignment, words))
    assert settings.model.pretrained is settings.trained_model is settings.training.patience is None


def test_a_folder_to_start_from_is_found_under_the_project_and_gives_its_shape():
    model = read_settings(
        [FAULT_CASES / "tiny.yaml", FAULT_CASES / "pretrained_project.yaml"]
    ).model
    assert (model.pretrained, model.layers, model.width) == (str(REFERENCE_MODEL), 4, 96)


def test_a_model_is_scored_in_another_game_only_if_that_is_asked_for():
    with pytest.raises(InputError, match=r"game\.players was 6, and is 2 here"):
        load_settings(FAULT_CASES / "ref_2p.yaml")
    with pytest.raises(InputError, match=r"game\.stack was 10000, and is 2000 here"):
        load_settings(trained_model=REFERENCE_MODEL, game={"stack": 2000})
    (caution,) = cautions(load_settings(FAULT_CASES / "ref_2p.yaml", transfer_test=True))
    assert "transfer test" in caution
    assert "game.players was 6" in caution
    assert not cautions(load_settings(trained_model=REFERENCE_MODEL))


def test_a_recipe_is_named_if_it_is_tested_on_what_it_does_not_teach():
    no_next_move, open_cards = cautions(load_settings(ROOT / "config/objectives.yaml"))
    assert no_next_move.startswith("The model objective_paper learned only to fill gaps")
    assert open_cards.startswith("The model objective_paper always saw every player's cards")
    (caution,) = cautions(load_settings(examples={"seat_view_share": [0, 0]}))
    assert caution.startswith("The model always saw")


def test_what_an_earlier_stage_taught_is_not_called_unknown_to_the_model():
    start = {"pretrained": str(REFERENCE_MODEL), "width": 96, "heads": 6, "mlp_width": 192}
    open_infill = {"seat_view_share": [0, 0], "infill_share": 1}
    assert len(cautions(load_settings(examples=open_infill))) == 2
    assert not cautions(load_settings(model=start, examples=open_infill))
