import shutil

import numpy as np
import pytest
import torch

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.abilities import Ability, abilities, was_ever_asked
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.network import new_learner, untrained_twin
from pokerbeliefs.model.record import Series, read_record
from pokerbeliefs.model.sequences import write_sequences
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.training import checkpoints, trainer
from pokerbeliefs.model.training.batches import Batch
from pokerbeliefs.model.training.curriculum import HandCurriculum
from pokerbeliefs.model.training.gradients import differentiator, mean_loss, set_gradients
from pokerbeliefs.model.training.job import TrainingJob, run_training
from pokerbeliefs.model.training.kept import KeptTrainings
from pokerbeliefs.model.training.muon import Muon
from pokerbeliefs.model.vocabulary import CARDS


def recipe(model=None, **training):
    settings = load_settings(
        model={"layers": 1, "width": 16, "heads": 2, "mlp_width": 16} | (model or {}),
        training={"checkpoint_every": 5, "validate_every": 4} | training,
    )
    return settings.recipes()["main", 0]


@pytest.fixture(scope="module")
def sequences(hands):
    return encode(hands[:1200]).sequences


@pytest.fixture
def job(sequences, tmp_path):
    write_sequences([sequences], tmp_path / "tokens.parquet")

    def named(name, recipe, processes=1):
        return TrainingJob(
            run=tmp_path / name,
            recipe=recipe,
            shards=[tmp_path / "tokens.parquet"],
            train_on="simulated",
            source=Series(game={}, seed=1, count=1200),
            devices=["cpu"] * processes,
        )

    return named


def start(sequences, recipe):
    return new_learner(recipe.model, 0), HandCurriculum(
        [lambda: sequences], recipe.examples, 192, 0
    )


def weights(model):
    return torch.nn.utils.parameters_to_vector(model.parameters()).detach()


def test_muon_steps_as_torchs_does():
    torch.manual_seed(0)
    first = [torch.randn(shape) for shape in [(16, 48), (16, 48), (32, 16)]]
    ours, theirs = ([torch.nn.Parameter(matrix.clone()) for matrix in first] for _ in range(2))
    reference = torch.optim.Muon(theirs, 0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw")
    optimizer = Muon(ours, 0.01, weight_decay=0.1)
    for _ in range(5):
        for our, their in zip(ours, theirs, strict=True):
            our.grad = torch.randn_like(our)
            their.grad = our.grad.clone()
        optimizer.step()
        reference.step()
    for before, our, their in zip(first, ours, theirs, strict=True):
        assert (our - their).norm() < 0.03 * (their - before).norm()


@pytest.mark.usefixtures("in_float32")
def test_accumulated_gradients_are_those_of_transformers_own_loss_on_one_batch():
    learner = new_learner(recipe({"card_parts": False}).model, 0)
    tokens = np.random.default_rng(0).integers(5, 80, (6, 11))
    halves = [Batch(t[:, :-1], t[:, 1:], np.ones((3, 10), np.float32)) for t in np.split(tokens, 2)]
    set_gradients(learner, differentiator(learner), halves, map)
    ours = [parameter.grad.clone() for parameter in learner.model.parameters()]
    learner.zero_grad()
    (10 * learner.model(torch.tensor(tokens), labels=torch.tensor(tokens)).loss).backward()
    torch.testing.assert_close(ours, [parameter.grad for parameter in learner.model.parameters()])


def test_training_learns_and_folds_into_a_plain_model(sequences):
    chosen = recipe(learning_rate=0.02)
    learner, curriculum = start(sequences, chosen)
    first_weights, before = weights(learner.folded()), mean_loss(learner, curriculum.validation())
    history = trainer.train(learner, curriculum, chosen.training, 0)
    assert history["validation_loss"].min() < 0.6 * before
    tokens = torch.tensor(sequences[:1].padded())
    torch.testing.assert_close(learner.folded()(tokens).logits, learner(tokens))
    assert torch.equal(weights(untrained_twin(learner.folded())), first_weights)


def test_early_stopping_keeps_the_best_weights(sequences, monkeypatch):
    chosen = recipe(patience=2, validate_every=1)
    learner, curriculum = start(sequences, chosen)
    losses, seen = iter([3.0, 3.5, 2.0, 2.5, 2.1, 1.0]), []
    monkeypatch.setattr(
        trainer, "mean_loss", lambda *_: seen.append(weights(learner).clone()) or next(losses)
    )
    assert len(trainer.train(learner, curriculum, chosen.training, 0)) == 5
    assert torch.equal(weights(learner), seen[2])


@pytest.mark.parametrize("dropout", [0, 0.1])
def test_a_run_broken_off_while_saving_resumes_to_the_same_weights(
    job, dropout, monkeypatch, caplog
):
    unbroken, broken = (job(name, recipe({"dropout": dropout})) for name in ("unbroken", "broken"))
    run_training(unbroken)

    def save_but_fail_at_step_10(state, file, save=torch.save):
        if state["progress"]["step"] == 10:
            file.write(b"half")
            raise KeyboardInterrupt
        save(state, file)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(checkpoints.torch, "save", save_but_fail_at_step_10)
        run_training(broken)
    with caplog.at_level("INFO"):
        run_training(broken)
    assert "Resuming from step 5" in caplog.text
    assert torch.equal(*(weights(load_model(j.run / "trained")) for j in (unbroken, broken)))


@pytest.mark.parametrize("change", ["settings", "data", "code"])
def test_a_checkpoint_of_anything_else_is_never_resumed(
    job, sequences, change, caplog, monkeypatch
):
    run_training(job("run", recipe()))
    second = job("run", recipe(weight_decay=0.5) if change == "settings" else recipe())
    if change == "data":
        write_sequences([sequences[::-1]], second.shards[0])
    if change == "code":
        monkeypatch.setattr("pokerbeliefs.model.training.job.code_fingerprint", lambda *_: "edited")
    with caplog.at_level("INFO"):
        run_training(second)
        assert "Resuming" not in caplog.text
        assert "Restored" not in caplog.text
        run_training(second)
        assert f"Restored from {second.run}/kept/002/trained" in caplog.text
    assert (second.run / "kept/001/trained/model.safetensors").exists()


def test_a_training_begun_afresh_passes_over_one_with_its_key(job, caplog):
    run_training(again := job("run", recipe()))
    KeptTrainings(again.run).begin_afresh()
    with caplog.at_level("INFO"):
        run_training(again)
    assert "Restored" not in caplog.text
    assert (again.run / "checkpoints").resolve() == again.run / "kept/002/checkpoints"


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-100], lambda data: data[:9000] + bytes(500) + data[9500:]]
)
def test_a_damaged_state_to_resume_from_is_named(job, damage):
    run_training(broken := job("run", recipe()))
    shutil.rmtree(broken.run / "kept/001/trained")
    state = broken.run / "kept/001/checkpoints/resume.pt"
    state.write_bytes(damage(state.read_bytes()))
    with pytest.raises(InputError, match=f"{state} is damaged"):
        run_training(broken)


def test_progress_is_saved_by_the_clock_between_far_checkpoints(sequences, tmp_path, monkeypatch):
    chosen, saved = recipe(checkpoint_every=1000), []
    monkeypatch.setattr(trainer, "_MOST_SECONDS_UNSAVED", 0)
    monkeypatch.setattr(trainer, "save_state", lambda *state: saved.append(state[-1].step))
    learner, curriculum = start(sequences, chosen)
    trainer.train(learner, curriculum, chosen.training, 0, checkpoints.Checkpoints(tmp_path))
    assert saved == list(range(1, curriculum.steps + 1))


def test_a_model_that_goes_on_from_an_asked_one_was_asked_too(job):
    unasked = recipe()
    questions = unasked.examples.questions.model_copy(update={"share": 1})
    examples = unasked.examples.model_copy(update={"questions": questions})
    run_training(stage := job("first", unasked.model_copy(update={"examples": examples})))
    for name in ("second", "third"):
        run_training(stage := job(name, recipe({"pretrained": str(stage.run / "trained")})))
    assert Ability.QUESTIONS not in abilities(stage.run / "trained")
    assert was_ever_asked(read_record(stage.run / "trained"))


def test_a_record_holds_the_hands_of_the_starting_model_and_lapses_with_its_weights(job):
    run_training(first := job("first", recipe()))
    second = job("second", recipe({"pretrained": str(first.run / "trained")}))
    second.source = Series(game={}, seed=2, count=9)
    run_training(second)
    record = read_record(second.run / "trained")
    assert [(series.seed, series.count) for series in record.simulated] == [(2, 9), (1, 1200)]
    assert (record.training_hands, read_record(second.run / "checkpoints/step-0000005").step) == (
        1140,
        5,
    )
    shutil.copy(first.run / "trained/model.safetensors", second.run / "trained")
    assert read_record(second.run / "trained") is None


def test_a_loss_of_nan_stops_training_and_saves_no_model(job):
    diverging = job("run", recipe(learning_rate=1e30))
    with pytest.raises(InputError, match="the loss is nan at step"):
        run_training(diverging)
    assert not (diverging.run / "trained").exists()


@pytest.mark.slow
def test_two_processes_match_one(job):
    alone, shared = job("alone", recipe()), job("shared", recipe(), processes=2)
    run_training(alone)
    run_training(shared)
    one, two = (load_model(j.run / "trained") for j in (alone, shared))
    moved = (weights(one) - weights(untrained_twin(one))).norm()
    assert (weights(one) - weights(two)).norm() < 0.01 * moved


def test_fine_tuning_starts_from_the_whole_of_one_of_our_models(model, model_folder):
    shape = model.config.pokerbeliefs_start["settings"] | {"pretrained": str(model_folder)}
    assert torch.equal(weights(new_learner(recipe(shape).model, 7).folded()), weights(model))
    with pytest.raises(InputError, match="has layers 2; the config, 3"):
        new_learner(recipe(shape).model.model_copy(update={"layers": 3}), 7)


def test_card_codes_add_nothing_to_ranks_or_suits_and_the_twin_has_them_too():
    plain, coded = (
        new_learner(recipe({"width": 64, "card_code_std": spread}).model, 0).folded()
        for spread in (0, 0.5)
    )
    codes = (coded.transformer.wte.weight - plain.transformer.wte.weight)[CARDS].detach()
    assert torch.linalg.matrix_rank(codes, atol=1e-3) == 12 * 3
    for shared in (0, 1):
        assert codes.view(13, 4, -1).sum(dim=shared).abs().max() < 1e-4
    assert torch.equal(weights(untrained_twin(coded)), weights(coded))
