"""The authors' probes beside their controls."""

from pokerbeliefs.studies.probing.figures import score_by_layer

score_by_layer_authors = score_by_layer
