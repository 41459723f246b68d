order: 20

compared:
  post-flop equity, linear r:
    { analysis: probes, site: decision, target: equity_postflop, probe: linear, metric: r }
  hand rank, linear balanced accuracy:
    { analysis: probes, site: decision, target: hand_rank_4, probe: linear }

claims:
  - group: paper
    text: Training lets a small network read the hand's rank.
    measure: balanced accuracy, 4 ranks
    needs: probes paper hand_rank_4
    where: { analysis: probes, site: paper, target: hand_rank_4 }
    probe: mlp
    controls: &usual [untrained, tokens, shuffled, majority]
    gain: &accuracy { analysis: probe_gains, metric: balanced_accuracy_gain }
    least_effect: 0.02
    figure: score_by_layer_paper
  - group: paper
    text: Training lets a linear probe read the rank.
    measure: balanced accuracy, 4 ranks
    needs: probes paper hand_rank_4
    where: { analysis: probes, site: paper, target: hand_rank_4 }
    probe: linear
    controls: *usual
    gain: *accuracy
    least_effect: 0.02
    figure: score_by_layer_paper
  - group: paper
    text: Training lets a linear probe read a hidden action.
    measure: balanced accuracy, 4 actions
    needs: probes paper action
    where: { analysis: probes, site: paper, target: action }
    probe: linear
    controls: *usual
    gain: *accuracy
    least_effect: 0.02
    figure: score_by_layer_paper
  - group: paper
    text: Training lets a small network read equity, the chance of winning.
    measure: correlation r
    needs: probes paper equity
    where: { analysis: probes, site: paper, target: equity, metric: r }
    probe: mlp
    controls: [untrained, tokens, shuffled, majority, opponents]
    gain: &r { analysis: probe_gains, metric: r_gain }
    least_effect: 0.02
    figure: score_by_layer_paper
  - group: game
    text: At a decision after the flop, equity is linearly readable.
    measure: correlation r
    needs: probes decision equity_postflop
    where: &equity { analysis: probes, site: decision, target: equity_postflop, metric: r }
    probe: linear
    controls: [untrained, tokens, shuffled, majority, public_history]
    gain: *r
    least_effect: 0.02
    figure: score_by_layer
  - group: game
    text: So is the hand's rank.
    measure: balanced accuracy, 4 ranks
    needs: probes decision hand_rank_4
    where: { analysis: probes, site: decision, target: hand_rank_4 }
    probe: linear
    controls: [untrained, tokens, shuffled, majority, public_history]
    gain: *accuracy
    least_effect: 0.02
    figure: score_by_layer

figures:
  score_by_layer:
    heading: probes
    caption: >-
      Each probe's score at the token from which the model predicts an action, layer by layer. The
      claims set the blue line's chosen layer against the other lines. The red trees are given the
      model's own prediction, so they show how much that alone tells, and no claim here faces them.
  equity_scatter:
    heading: probes
    caption: >-
      Each point is a test decision: the probe's reading of equity against the true chance of
      winning. The last row is the untrained model. This is the paper's figure 2.
  hand_rank_by_layer_decision:
    heading: probes
    caption: >-
      Which ranks the probes confuse at a decision, for each layer and each way of balancing
      classes.
  hand_rank_9_confusion:
    heading: probes
    caption: >-
      All nine ranks, including those too rare for the paper to probe.
  action_confusion:
    heading: probes
    caption: >-
      The true action against the one that the probes read. The paper's figure 5.
  hand_rank_confusion:
    heading: paper
    caption: >-
      The paper's figure 1: rank read by a small network from the embedding of the cards alone, with
      the untrained model beside it.
  hand_rank_by_layer:
    heading: paper
    caption: >-
      The paper's figure 6, the same by layer and kind of probe.
  score_by_layer_paper:
    heading: paper
    caption: >-
      Scores and controls when the stream is averaged over tokens, as in the paper.
