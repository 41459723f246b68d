order: 110

figures:
  training_curves:
    heading: training
    caption: >-
      Losses and the learning rate. The training loss rises when a growing share of cards is hidden.
  score_across_runs:
    heading: training
    caption: >-
      The main scores of each model in the sweep, and of each seed.
  score_over_training:
    heading: training
    caption: >-
      The main scores at checkpoints along training.
