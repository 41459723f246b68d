# A second world: every analysis of the model in resources/pluribus, at a table that plays like people.
# Add `real_hands: {pluribus: path/to/pluribus}` to score it on the real players too.

game: { agents: { policy: pluribus } }
trained_model: "{project}/resources/pluribus"
studies: { real_play: true }
# The rivals that ship learned the default agents. These learn all their hands at this table.
beliefs: { history_network: { shipped: false } }
answers: { network: { shipped: false } }
pages: { hands: { fit: 6000, validation: 1000 } }
