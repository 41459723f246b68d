# The recipe of the model `pluribus`: the first stage of `asked`, at a table that plays like people.

name: pluribus-training
game: { agents: { policy: pluribus } }
hands: { model: 1e6, seed: 3 }
model:
  pretrained: results/asked-training/models/main-seed0/trained
  width: 96
  heads: 6
  mlp_width: 192
examples:
  seat_view_share: [0.85, 0.85]
  questions: { share: 1, after_action: 1 }
  loss_weights: { dealt_card: 0.05, asked_card: 1 }
  accumulation: 8
  validation_share: 0.005
training: { learning_rate: 0.003, decay_share: 0.9, checkpoint_every: 1000, validate_every: 1000 }
