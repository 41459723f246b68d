# Every analysis of the model that ships in resources/reference, with no training.

trained_model: "{project}/resources/reference"
model: { width: 96, heads: 6, mlp_width: 192 } # Its shape, from which jobs' needs are reckoned.
pages: { hands: { fit: 6000, validation: 1000 } }
