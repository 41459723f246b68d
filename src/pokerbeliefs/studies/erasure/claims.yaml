order: 50

features:
  public_part: [its public part, pink]

headlines:
  "equity erased: gap lost": &erased
    { analysis: erasure, target: equity_postflop, metric: card_gap_lost, features: trained }
  "  by a random eraser": { <<: *erased, features: random }

claims:
  - group: game_use
    text: Erasing equity costs more of the card gap than erasing other directions does.
    measure: share of the gain lost
    needs: erasure equity_postflop
    where: { analysis: erasure, target: equity_postflop, metric: card_gap_lost }
    controls: [random, public_part]
    zero: unedited
    gain: { metric: card_gap_lost_gain }
    least_effect: 0.05
    figure: erasure
  - group: belief_use
    text: Erasing the belief harms its predictions of opponents more than erasing other directions does.
    measure: share of the gain lost
    needs: erasure range_strength
    where: { analysis: erasure, target: range_strength, metric: belief_gap_lost }
    controls: [random, public_part]
    zero: unedited
    gain: { metric: belief_gap_lost_gain }
    least_effect: 0.05
    figure: erasure

figures:
  erasure:
    heading: use
    caption: >-
      One direction is removed so that no linear probe can read the concept. A loss of 1 leaves the
      model no better than a predictor that lacks the cards, or that never updates its beliefs.
      The random direction holds as much of the stream's variance as the concept's does.
