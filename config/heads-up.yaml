# Two players, where the Bayesian observer is exact. Probes are kept to the headline ones.

studies:
  authors: false
  next_move: false
  steering: false
  interchange: false
  erasure: false
  patching: false
  lens: false
  autoencoder: false
  circuits: false
game: { players: 2 }
hands: { model: 300000, fit: 60000, validation: 20000, test: 20000 }
examples: { batch_size: 32, accumulation: 2 }
probes:
  targets:
    paper: []
    decision: [hand_rank_4, equity_postflop]
  sets: { percentiles: [40] }
maps: { methods: [] }
beliefs:
  hands: { fit: 5000, validation: 1500, test: 8000 }
