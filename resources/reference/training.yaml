# The first stage of the reference model, from which `asked` starts too.

hands: { model: 3e6 }
model: { width: 96, heads: 6, mlp_width: 192 }
examples: { batch_size: 32, validation_share: 0.005 }
training: { learning_rate: 0.003, checkpoint_every: 2000, validate_every: 1000 }
pages: { hands: { fit: 6000, validation: 1000 } }
