order: 40

features:
  projected: [less the action logits, sky]
  probe_weights: [the probe's weights, green]
  wrong_layer: [the farthest layer, pink]
  temperature: [a temperature, orange]
  output_bias: [a bias on the output, red]
  other_cards: [real other cards, black]

headlines:
  "equity edit: KL closed": &edit
    { analysis: steering, target: equity_postflop, variant: all, metric: kl_closed, features: trained }
  "  by a bias on the output": { <<: *edit, features: output_bias }

claims:
  - group: game_use
    text: Editing the equity that it holds moves the predicted action toward the real policy's, more than adjusting the output does.
    measure: share of the way moved
    needs: steering equity_postflop
    where: &steered { analysis: steering, target: equity_postflop, variant: all, metric: kl_closed }
    controls: [random, temperature, output_bias]
    zero: unedited
    gain: &gain { metric: kl_closed_gain }
    least_effect: 0.05
    figure: steering
  - group: game_use
    text: It does so even when it cannot reach the output directly.
    measure: share of the way moved
    needs: steering equity_postflop
    where: *steered
    ours: projected
    controls: [random, temperature, output_bias]
    zero: unedited
    gain: { metric: projected_gain }
    least_effect: 0.05
    figure: steering
  - group: belief_use
    text: Editing the belief moves the predicted action toward a Bayesian's, more than adjusting the output does.
    measure: share of the way moved
    needs: steering range_strength
    where: { analysis: steering, target: range_strength, variant: all, metric: kl_closed }
    controls: [random, temperature, output_bias]
    zero: unedited
    gain: *gain
    least_effect: 0.05
    figure: steering

figures:
  steering:
    heading: use
    caption: >-
      The stream is pushed so that the probe reads another value. Above: how much of the way the
      prediction moves to the ideal one for that value, by the size of the push. Below: how often it
      moves in the right direction. The temperature and the bias leave the stream alone.
  steering_by_price:
    heading: use
    caption: >-
      One direction serves all situations. The edited model (dots) should follow the ideal predictor
      (lines), which answers the same value differently at different prices.
