order: 45

features:
  random_subspace: [a random subspace, grey]
  output_mix: [a mix of the two runs' outputs, pink]

claims:
  - group: game_use
    text: Swapping a learned subspace between two hands swaps the equity that the prediction follows.
    measure: share of the way moved
    needs: interchange equity_postflop
    where: { analysis: interchange, target: equity_postflop, metric: kl_closed }
    controls: &rivals [random_subspace, untrained, temperature, output_bias, output_mix]
    zero: unedited
    gain: { metric: kl_closed_gain }
    least_effect: 0.05
    figure: interchange
  - group: belief_use
    text: Swapping a learned subspace between two hands swaps the range that the prediction follows.
    measure: share of the way moved
    needs: interchange range_strength
    where: { analysis: interchange, target: range_strength, metric: kl_closed }
    controls: *rivals
    zero: unedited
    gain: { metric: kl_closed_gain }
    least_effect: 0.05
    figure: interchange

figures:
  interchange:
    heading: use
    caption: >-
      A few directions of the stream are copied from another hand. At 1 the prediction is the ideal
      one for that hand's equity or range in this hand's situation. Above: by layer and by the number
      of directions. Below: the best on validation cases, beside its rivals.
