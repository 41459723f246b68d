studies: { authors: false, beliefs: false, next_move: false, steering: false, interchange: false, erasure: false, patching: false, lens: false, autoencoder: false }
real_hands: { pluribus: pluribus }
trained_model: results/ft/models/main-seed0/trained
