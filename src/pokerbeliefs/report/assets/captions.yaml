# Every figure's caption, under the report's headings and in its order.

What probes can read:
  score_by_layer: >-
    Each probe's score at the token from which the model predicts an action, layer by layer. Only
    the part of the blue line above the other lines is owed to training.
  equity_scatter: >-
    Each point is a test decision: the probe's reading of equity against the true chance of winning.
    The last row is the untrained model. This is the paper's figure 2.
  hand_rank_by_layer_decision: >-
    Which ranks the probes confuse at a decision, for each layer and each way of balancing classes.
  hand_rank_9_confusion: All nine ranks, including those too rare for the paper to probe.
  action_confusion: The true action against the one that the probes read. The paper's figure 5.

Whether the model uses it:
  steering: >-
    The stream is pushed so that the probe reads another value. Above: how much of the way the
    prediction moves to the ideal one for that value, by the size of the push. Below: how often it
    moves in the right direction.
  steering_by_price: >-
    One direction serves all situations. The edited model (dots) should follow the ideal predictor
    (lines), which answers the same value differently at different prices.
  erasure: >-
    One direction is removed so that no linear probe can read the concept. A loss of 1 leaves the
    model no better than a predictor that lacks the cards, or that never updates its beliefs.
  patching: >-
    Two hands differ in one token. Copying one layer's stream at some tokens from one to the other
    shows where the difference travels: 1 means that the prediction follows wholly.

Beliefs about hidden cards:
  belief_behaviour: >-
    How well opponents' actions are predicted, from an observer that ignores their earlier actions
    (0) to an exact Bayesian one (1).
  belief_decoding: How well linear probes read summaries of the Bayesian observer's beliefs.
  belief_additivity: >-
    How far the decoded belief moves at each action, against how far Bayes's rule moves it. On the
    right, what the action and the situation alone would predict is taken out of both.
  belief_hand: >-
    One opponent's likely starting hands through a hand, by Bayes's rule and as decoded. The hand
    is chosen by its play, not by the fit.
  belief_geometry: >-
    True and decoded chances that an opponent is weak, medium or strong, and whether they organise
    the stream's leading principal components.
  toy_beliefs: >-
    A check of the instrument: the same trainer and probes on two processes with known beliefs.

Inside the layers:
  lens: >-
    What each layer would predict if it were the last, read directly (logit lens) or through a
    fitted translation (tuned lens). Left: its distance from the real output. Right: its confidence.
  autoencoder: >-
    A sparse autoencoder splits the stream into latents. For each known concept, this is the F1 of
    the best single latent, beside that of the best neuron.

The paper's figures:
  hand_rank_confusion: >-
    The paper's figure 1: rank read by a small network from the embedding of the cards alone, with
    the untrained model beside it.
  hand_rank_by_layer: The paper's figure 6, the same by layer and kind of probe.
  score_by_layer_paper: Scores and controls when the stream is averaged over tokens, as in the paper.
  hand_rank_tsne: The paper's figure 3, a t-SNE map of the stream, above the untrained model's.
  map_pca: The stream's first two principal components, coloured by hand rank.
  map_tsne: t-SNE maps by layer and sample size, coloured by hand rank.
  map_umap: UMAP maps by layer and sample size, coloured by hand rank.

Training:
  training_curves: >-
    Losses and the learning rate. The training loss rises when a growing share of cards is hidden.
  score_across_runs: The main scores of each model in the sweep, and of each seed.
  score_over_training: The main scores at checkpoints along training.
