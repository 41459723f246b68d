# A claim's rows of metrics are those under `where`, and of its `probe` or a probe-free control.
# `ours` (by default `trained`) and `controls` are values of `features`. `zero` is a control that
# scores 0 by definition. A claim is judged if what it `needs` was run.

names:
  untrained: untrained model
  tokens: token counts
  shuffled: shuffled labels
  majority: constant guess
  public_state: trees on the public history
  present_state: trees on the present state
  action_counts: trees that count actions
  next_token: trees given the model's output
  blind: trees that see no cards
  random: a random direction
  public_part: erasing its public part
  unedited: no edit
  unmoved: no movement

claims:
  - group: &paper The paper's claims, probed the paper's way
    text: A small network can read the hand's rank.
    measure: balanced accuracy, 4 ranks
    paper: 0.98
    needs: probes paper hand_rank_4
    where: { analysis: probes, site: paper, target: hand_rank_4 }
    probe: mlp
    controls: &usual [untrained, tokens, shuffled, majority]
  - group: *paper
    text: A linear probe can read the rank too.
    measure: balanced accuracy, 4 ranks
    paper: 0.80
    needs: probes paper hand_rank_4
    where: { analysis: probes, site: paper, target: hand_rank_4 }
    probe: linear
    controls: *usual
  - group: *paper
    text: A linear probe can read a hidden action.
    measure: balanced accuracy, 4 actions
    paper: 0.80
    needs: probes paper action
    where: { analysis: probes, site: paper, target: action }
    probe: linear
    controls: *usual
  - group: *paper
    text: A small network can read equity, the chance of winning.
    measure: correlation r
    paper: 0.50
    needs: probes paper equity
    where: { analysis: probes, site: paper, target: equity, metric: r }
    probe: mlp
    controls: *usual

  - group: &game Does it hold a model of the game?
    text: It uses a player's cards to predict that player's action.
    measure: share of the possible gain
    needs: evaluation
    where: { metric: card_gap_closed, variant: all }
    zero: blind
  - group: *game
    text: At a decision after the flop, equity is linearly readable.
    measure: correlation r
    needs: probes decision equity_postflop
    where: &equity { analysis: probes, site: decision, target: equity_postflop, metric: r }
    probe: linear
    controls: [untrained, tokens, shuffled, majority, public_state]
  - group: *game
    text: So is the hand's rank.
    measure: balanced accuracy, 4 ranks
    needs: probes decision hand_rank_4
    where: { analysis: probes, site: decision, target: hand_rank_4 }
    probe: linear
    controls: [untrained, tokens, shuffled, majority, public_state]
  - group: *game
    text: It holds more about equity than its next prediction reveals.
    measure: correlation r
    needs: probes decision equity_postflop
    where: *equity
    probe: linear
    controls: [next_token]
  - group: *game
    text: Editing that equity moves the predicted action toward the real policy's.
    measure: share of the way moved
    needs: steering equity_postflop
    where: &steered { analysis: steering, target: equity_postflop, variant: all, metric: kl_closed }
    controls: [random]
    zero: unedited
  - group: *game
    text: The edit works even when it cannot reach the output directly.
    measure: share of the way moved
    needs: steering equity_postflop
    where: *steered
    ours: projected
    controls: [random]
    zero: unedited
  - group: *game
    text: Erasing equity takes away from what the model gains from the cards.
    measure: share of the gain lost
    needs: erasure equity_postflop
    where: { analysis: erasure, target: equity_postflop, metric: card_gap_lost }
    controls: [random, public_part]
    zero: unedited

  - group: &beliefs Does it hold Bayesian beliefs about hidden cards?
    text: It predicts opponents more like a Bayesian than counting their actions does.
    measure: share of the possible gain
    needs: beliefs
    where: { metric: belief_gap_closed, variant: all }
    controls: [present_state, action_counts]
  - group: *beliefs
    text: Training makes the strength of an opponent's likely hands linearly readable.
    measure: R²
    needs: beliefs range_strength
    where: &strength { analysis: probes, target: range_strength, metric: r2 }
    probe: linear
    controls: [untrained, tokens, shuffled, majority]
  - group: *beliefs
    text: It holds more of that belief than simple summaries of the play do.
    measure: R²
    needs: beliefs range_strength
    where: *strength
    probe: linear
    controls: [action_counts, next_token]
  - group: *beliefs
    text: Its updates follow some of Bayes's rule, beyond what the action alone implies.
    measure: slope, 1 if they follow all of it
    needs: beliefs
    where: { analysis: belief_additivity, variant: residual, metric: slope }
    controls: [untrained]
    zero: unmoved
  - group: *beliefs
    text: Editing the belief moves the predicted action toward a Bayesian's.
    measure: share of the way moved
    needs: steering range_strength
    where: { analysis: steering, target: range_strength, variant: all, metric: kl_closed }
    controls: [random]
    zero: unedited
  - group: *beliefs
    text: Erasing the belief harms its predictions of opponents.
    measure: share of the gain lost
    needs: erasure range_strength
    where: { analysis: erasure, target: range_strength, metric: belief_gap_lost }
    controls: [random, public_part]
    zero: unedited
