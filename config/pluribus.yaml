# A second world: every analysis of the model in resources/pluribus, at a table that plays like people.
# Add `real_hands: {pluribus: path/to/pluribus}` to score it on the real players too.

game: { agents: { policy: pluribus } }
trained_model: "{project}/resources/pluribus"
studies: { real_play: true }
pages: { hands: { fit: 6000, validation: 1000 } }
