# The recipe of "Emergent World Beliefs". It needs a GPU.
# Where the paper is silent, the values are those of its authors' code.

studies: # These need a model that has seen a seat's view, and predicts the next token.
  beliefs: false
  steering: false
  interchange: false
  erasure: false
  patching: false
  lens: false
  autoencoder: false

hands: { model: 2.1e6, maps: 6e5 }

model:
  pretrained: openai-community/gpt2
  layers: 12
  width: 768
  heads: 12
  mlp_width: 3072
  context: 1024
  activation: gelu_new
  dropout: 0.1
  tie_embeddings: true
  embedding_std: 0.02
  card_parts: false

examples:
  seat_view_share: [0, 0]
  infill_share: 1
  empty_gap_share: 0.5
  loss_weights: { action: 1, size: 1, dealt_card: 1, other: 1, infilled_hole_card: 1 }
  batch_size: 64
  accumulation: 2
  length_window: 1
  epochs: 20
  validation_share: 0.05
  validation_hands: null

training:
  optimizer: adamw
  learning_rate: 5e-5
  betas: [0.9, 0.95]
  epsilon: 1e-8
  weight_decay: 0.01
  clip_norm: 1
  warmup_share: 0.00032 # 100 of the 311,700 steps.
  decay_share: 0.99968 # All the others.
  checkpoint_every: 5000
  validate_every: null
  patience: 3

probes:
  sets:
    most_rows: { fit: 1e5, validation: 1e4, test: 2e4 }
  fitting:
    hidden_width: 256
    linear: { steps: 300 }
    mlp: { steps: 8000, learning_rate: 0.002 }

authors: { wide_layers: 12 }

maps:
  layers: [0, 1, 2, 3]
  sizes: [6500, 13000, 28000] # What their 100,000 to 430,000 hands leave, once balanced.
