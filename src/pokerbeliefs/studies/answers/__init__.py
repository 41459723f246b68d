"""The model's own answers about hidden cards, against the posterior."""
