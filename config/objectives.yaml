# Does the objective decide what the stream holds? The default model, trained in three ways with
# equal compute, which is half of the default's. Rows with questions or gaps are longer, so those
# recipes take fewer steps than next token's 5,046. Only the tests of beliefs are run.

hands: { model: 340000 }
seeds: [0, 1, 2]
sweep:
  objective:
    next_token: {}
    questions:
      examples: { questions: { share: 1, after_action: 1 }, most_steps: 3285 }
    paper: # Open cards and infill alone, as in paper.yaml, but with the same optimizer as the others.
      examples:
        seat_view_share: [0, 0]
        infill_share: 1
        empty_gap_share: 0.5
        loss_weights: { action: 1, size: 1, dealt_card: 1, other: 1, infilled_hole_card: 1 }
        most_steps: 4850

studies: { authors: false, patching: false, lens: false, autoencoder: false, circuits: false }
probes: { targets: { paper: [], decision: [equity_postflop] } }
maps: { methods: [] }
beliefs: { targets: [range_strength, range_169, style], ceilings: false }
next_move: { own_cards: false }
edits: { targets: [range_strength] }
pages: { examples: 0 }
