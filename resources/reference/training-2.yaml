# The second stage of the reference model: fresh hands, and it learns to deal.

hands: { model: 3.6e6, seed: 2 } # Seed 0 is the first stage's, and 1 is for the model `asked`.
model:
  pretrained: results/training/models/main-seed0/trained
  width: 96
  heads: 6
  mlp_width: 192
examples:
  seat_view_share: [0.6, 0.6]
  infill_share: 0.05
  loss_weights: { size: 1, dealt_card: 0.05 }
  batch_size: 32
  accumulation: 8
  validation_share: 0.002
training: { learning_rate: 0.002, decay_share: 0.9, checkpoint_every: 1000, validate_every: 1000 }
