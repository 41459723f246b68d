# The first stage of the model `asked`, from which `pluribus` starts too. It adds questions to the
# reference model's first stage.

name: asked-training
hands: { model: 2e6, seed: 1 } # That stage has seen seed 0.
model:
  pretrained: results/training/models/main-seed0/trained
  width: 96
  heads: 6
  mlp_width: 192
  card_code_std: 0.4
examples:
  seat_view_share: [0.85, 0.85]
  questions: { share: 1, after_action: 0.8 }
  loss_weights: { dealt_card: 0.3, asked_card: 1 }
  accumulation: 8
  validation_share: 0.005
training: { learning_rate: 0.003, decay_share: 0.7, checkpoint_every: 500, validate_every: 1000 }
