# The second stage of the model `asked`: fresh hands, at a lower learning rate.

name: asked-training-2
hands: { model: 1.75e6, seed: 4 } # The other shipped models have seeds 0 to 3.
model:
  pretrained: results/asked-training/models/main-seed0/trained
  width: 96
  heads: 6
  mlp_width: 192
examples:
  seat_view_share: [0.95, 0.95]
  questions: { share: 1, after_action: 0.8 }
  loss_weights: { dealt_card: 0.3, asked_card: 1 }
  batch_size: 32
  accumulation: 4
  validation_share: 0.005
training: { learning_rate: 0.0015, decay_share: 0.9, checkpoint_every: 1000, validate_every: 1000 }
