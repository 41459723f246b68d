"""The toy models and their training."""

from pokerbeliefs.core.settings import Count, Section, Seed
from pokerbeliefs.model.settings import TrainerSettings


class ToySettings(Section):
    seed: Seed
    layers: Count
    width: Count
    heads: Count
    length: Count
    steps: Count
    batch_size: Count
    probe_sequences: Count
    training: TrainerSettings


SECTIONS = {"toy": ToySettings}
