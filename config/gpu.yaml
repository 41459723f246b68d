# A larger model on more hands, with questions, sized for one H100. It aims at 97% of the range gap.
# `make bench-gpu` runs and times it.

hands: { model: 5e7, shard_size: 1e6 }
model: { layers: 8, width: 256, heads: 8, mlp_width: 1024, card_code_std: 0.4 }
examples:
  seat_view_share: [0.3, 0.9]
  questions: { share: 1, after_action: 0.8 }
  loss_weights: { dealt_card: 0.3, asked_card: 1 }
  batch_size: 512
  accumulation: 2
  validation_share: 0.001
  validation_hands: 10000
training:
  learning_rate: 0.002
  compile: true
  checkpoint_every: 5000
  validate_every: 2000
probes:
  sets: { most_rows: { fit: 50000, validation: 5000, test: 10000 } }
  fitting:
    hidden_width: 256
    linear: { steps: 300 }
    mlp: { steps: 3000, learning_rate: 0.005 }
autoencoder: { hands: { fit: 20000 }, latents: 2048, active: 32, steps: 5000, batch_size: 2048 }
