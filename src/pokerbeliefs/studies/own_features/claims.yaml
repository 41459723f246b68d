order: 25

figures:
  own_features:
    heading: probes
    caption: >-
      Features that were computed elsewhere, for the rows of a dataset. They get the same probes as
      the model's stream at those rows, and stand beside the same controls.
