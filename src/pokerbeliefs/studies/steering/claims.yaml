order: 40

features:
  projected: [less the action logits, sky]
  probe_weights: [the probe's weights, green]
  wrong_layer: [wrong layer, pink]
  other_cards: [real other cards, black]

headlines:
  "equity edit: KL closed": &edit
    { analysis: steering, target: equity_postflop, variant: all, metric: kl_closed, features: trained }
  "  by a random direction": { <<: *edit, features: random }

claims:
  - group: game
    text: Editing that equity moves the predicted action toward the real policy's.
    measure: share of the way moved
    needs: steering equity_postflop
    where: &steered { analysis: steering, target: equity_postflop, variant: all, metric: kl_closed }
    controls: [random]
    zero: unedited
  - group: game
    text: The edit works even when it cannot reach the output directly.
    measure: share of the way moved
    needs: steering equity_postflop
    where: *steered
    ours: projected
    controls: [random]
    zero: unedited
  - group: beliefs
    text: Editing the belief moves the predicted action toward a Bayesian's.
    measure: share of the way moved
    needs: steering range_strength
    where: { analysis: steering, target: range_strength, variant: all, metric: kl_closed }
    controls: [random]
    zero: unedited

figures:
  steering:
    heading: use
    caption: >-
      The stream is pushed so that the probe reads another value. Above: how much of the way the
      prediction moves to the ideal one for that value, by the size of the push. Below: how often it
      moves in the right direction.
  steering_by_price:
    heading: use
    caption: >-
      One direction serves all situations. The edited model (dots) should follow the ideal predictor
      (lines), which answers the same value differently at different prices.
