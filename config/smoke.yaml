# Every rule and figure of a single run, at sizes too small to mean anything.

studies: { toy: true } # `real_play` needs more real hands than ship.
hands: { shard_size: 2000, model: 3000, fit: 1500, validation: 500, test: 500, maps: 3000 }
real_hands: { examples: "{project}/resources/example_hands.phhs" }
model: { layers: 2, width: 32, heads: 2, mlp_width: 64 }
examples: { validation_hands: 100, questions: { share: 0.5 }, loss_weights: { dealt_card: 0.1 } }
training: { checkpoint_every: 20, validate_every: 10 }
evaluation: { hands: 100, baseline_hands: 300, sampled_moves: 100, sampled_hands: 4 }
probes:
  targets:
    paper: [hand_rank_4, hand_rank_9]
    decision: [hand_rank_4, action, equity_postflop]
  sets:
    percentiles: [30, 40]
    most_rows: { fit: 300, validation: 100, test: 100 }
    rollouts: 50
  fitting: { hidden_width: 16, linear: { steps: 20 }, mlp: { steps: 20 }, batch_size: 64 }
authors:
  rows:
    hand_rank_4: &few { fit: 100, validation: 30, test: 30 }
    action: *few
    equity: { fit: 30, validation: 15, test: 15 }
  fitting: { hidden_width: 16, linear: { steps: 5 }, mlp: { steps: 10 }, batch_size: 32 }
maps: { layers: [2], sizes: [100] }
beliefs:
  hands: { fit: 60, validation: 30, test: 30 }
  rollouts: 20
  targets: [range_classes, range_169]
  matched_histories: { hands: 2000, pairs: 30 }
answers: { hands: 60, network: { width: 16 } }
next_move:
  rollouts: 50
  rows: { fit: 200, validation: 50, test: 50 }
  pairs: { fit: 50, validation: 30, test: 30 }
  fitting: { hidden_width: 16, linear: { steps: 5 }, mlp: { steps: 10 }, batch_size: 32 }
edits:
  targets: [equity_postflop, range_strength]
  rows: { fit: 200, validation: 40, test: 60 }
  rollouts: 50
steering: { doses: [0.5, 1] }
interchange: { ranks: [1, 4], steps: 5 }
patching: { pairs: 20 }
lens: { hands: { fit: 50, validation: 20, test: 30 }, steps: 20 }
autoencoder: { hands: { fit: 50, validation: 30, test: 30 }, latents: 32, active: 4, steps: 20 }
circuits: { candidates: 2, random_sets: 3 }
pages: { examples: 1, hands: { fit: 40, validation: 20 } }
toy: { layers: 1, width: 16, length: 8, steps: 20, probe_sequences: 400 }
figures: { dpi: 60 }
