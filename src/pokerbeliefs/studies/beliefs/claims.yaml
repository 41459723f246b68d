order: 30

features:
  history_network: [an MLP on the history with as many hands, red]
  placebo: [a placebo that recalls only the last action, green]
  unmoved: [no movement, black]
  beliefs: [beliefs, blue]
  street_and_seat: [street and seat, orange]
  both: [both, grey]

headlines:
  belief gap closed: { metric: belief_gap_closed, variant: all, features: trained }
  "  by an MLP of the history": { metric: belief_gap_closed, variant: all, features: history_network }

compared:
  belief gap closed: { metric: belief_gap_closed, variant: all }
  range strength, linear R²:
    { analysis: probes, target: range_strength, variant: natural, probe: linear, metric: r2 }

claims:
  - group: beliefs
    text: It predicts opponents more like a Bayesian than simpler learners of the history do.
    measure: share of the possible gain
    needs: beliefs
    where: { metric: belief_gap_closed, variant: all }
    controls: [present_state, public_history, history_network]
    gain: { metric: belief_gap_gain }
    least_effect: 0.02
    figure: belief_behaviour
  - group: beliefs
    text: Training makes the strength of an opponent's likely hands linearly readable.
    measure: R²
    needs: beliefs range_strength
    where: &strength { analysis: probes, target: range_strength, variant: natural, metric: r2 }
    probe: linear
    controls: [untrained, tokens, shuffled, majority, never_updates]
    gain: &r2 { analysis: probe_gains, metric: r2_gain }
    least_effect: 0.02
    figure: belief_decoding
  - group: beliefs
    text: That belief is easier to read from the stream than from summaries of the play.
    measure: R²
    needs: beliefs range_strength
    where: *strength
    probe: linear
    controls: [history_features]
    gain: *r2
    least_effect: 0.02
    figure: belief_decoding
  - group: beliefs
    text: The decoded belief follows more of the evidence's likelihood ratio than simpler readers do.
    measure: slope, 1 under Bayes's rule
    needs: beliefs
    where: { analysis: belief_additivity, variant: matched, metric: slope }
    controls: [untrained, placebo, history_features]
    zero: unmoved
    gain: { metric: slope_gain }
    least_effect: 0.1
    figure: belief_additivity

figures:
  belief_behaviour:
    heading: beliefs
    caption: >-
      How well opponents' actions are predicted, from an observer that ignores their earlier actions
      (0) to an exact Bayesian one (1).
  belief_decoding:
    heading: beliefs
    caption: >-
      How well linear probes read summaries of the Bayesian observer's beliefs. The belief follows
      from the history, so any trees that are fitted to it there are a ceiling, and no rival.
  belief_updates:
    heading: beliefs
    caption: >-
      The same for what is left of each belief once the prior is taken out. The prior knows the
      visible cards, but learns nothing from actions.
  belief_additivity:
    heading: beliefs
    caption: >-
      Each point is two hands that differ only in the earlier betting: how far apart the decoded
      beliefs are at the player's next turn, against how far Bayes's rule sets them. The trees are a
      ceiling, and no rival. A few far points lie off the axes.
  belief_hand:
    heading: beliefs
    caption: >-
      One opponent's likely starting hands through a hand, by Bayes's rule and as decoded. The hand
      is chosen by its play, not by the fit. In the text, f is a fold, cc a check or call, cbr a bet or
      raise by that share of the pot, and db a deal.
  belief_geometry:
    heading: beliefs
    caption: >-
      True and decoded chances that an opponent is weak, medium or strong, and whether they organise
      the stream's leading principal components.
  belief_across_recipes:
    heading: beliefs
    caption: >-
      The tests of beliefs for each recipe of the sweep, each beside its strongest rival. A difference between
      two recipes' means has Welch's 95% interval. Tests that rest on the model's prediction
      are not drawn for a recipe that predicts opponents worse than an observer who never updates.
      The table of claims is about the first recipe alone.
