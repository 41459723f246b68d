# Does the objective decide what the stream holds? The default model, trained in three ways with
# equal compute: rows with questions or gaps are longer, so those recipes take fewer than the
# default 10,093 steps. Only the tests of beliefs are run.

seeds: [0, 1, 2]
sweep:
  objective:
    next_token: {}
    questions:
      examples: { questions: { share: 1, after_action: 1 }, most_steps: 6570 }
    paper: # Open cards and infill alone, as in paper.yaml, but with the same optimizer as the others.
      examples:
        seat_view_share: [0, 0]
        infill_share: 1
        empty_gap_share: 0.5
        loss_weights: { action: 1, size: 1, dealt_card: 1, other: 1, infilled_hole_card: 1 }
        most_steps: 9700

studies: { authors: false, patching: false, lens: false, autoencoder: false, circuits: false }
probes: { targets: { paper: [], decision: [equity_postflop] } }
maps: { methods: [] }
beliefs: { targets: [range_strength, range_169, style] }
edits: { targets: [range_strength] }
pages: { examples: 0 }
