"""Inputs and training runs that several benchmarks share."""

from pokerbeliefs.config import load_settings
from pokerbeliefs.hands.simulation import simulate, simulate_in_chunks
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.training.curriculum import HandCurriculum
from pokerbeliefs.model.training.trainer import train
from pokerbeliefs.probes.sampling import draw_probe_set
from pokerbeliefs.probes.targets import TARGETS

SETTINGS = load_settings()
SEED = 11


def probe_set(site, target, hands):
    """With as many rows as the default config allows, if there are enough hands."""
    counts = {"fit": hands, "validation": hands // 4, "test": hands // 2}
    splits = {name: simulate(SETTINGS.game, n, SEED, name) for name, n in counts.items()}
    return draw_probe_set(splits, site, TARGETS[target], SETTINGS.probes.sets, 192)


def curriculum_of(settings, hands):
    played = simulate_in_chunks(settings.game, hands, SEED)
    encoded = [encode(chunk).sequences for chunk in played]
    chunks = [lambda part=part: part for part in encoded]
    examples = settings.examples.model_copy(update={"validation_hands": 16})
    return HandCurriculum(chunks, examples, settings.model.context, SEED)


def hands_seen(curriculum):
    return curriculum.steps * curriculum.settings.batch_size * curriculum.settings.accumulation


def trained(settings, curriculum, device="cpu", checkpoints=None):
    """The model, and its history."""
    learner = new_learner(settings.model, SEED).to(device)
    history = train(learner, curriculum, settings.training, SEED, checkpoints)
    return learner.folded(), history
