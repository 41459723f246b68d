"""Unpacks a rule's models."""

from pokerbeliefs.model.storage import load_model


def load_models(inputs, params):
    """The trained model, and the untrained one if the rule has it."""
    folders = filter(None, map(inputs.get, ("trained", "untrained")))
    return [load_model(folder, params.device) for folder in folders]
