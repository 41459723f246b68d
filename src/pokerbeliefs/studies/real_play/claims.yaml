order: 32

features:
  fitted_policy: [the fitted policy, green]
  myopic_policy: [the default agents, orange]
  real_players: [the real players, grey]

headlines:
  nats on real cards: &nats { analysis: real_play, metric: nats_gained, variant: all, features: trained }
  "  by the fitted observer": { <<: *nats, features: fitted_policy }
  real post-flop loss: &loss { analysis: real_play, metric: action_loss, variant: postflop, features: trained }
  "  of trees fitted on them": { <<: *loss, features: public_history }

figures:
  real_play:
    heading: beliefs
    caption: >-
      A policy was fitted to some sittings of the real hands, and all is scored on others. Above: how much
      likelier than at random each reader makes the cards that an opponent really held. A policy reads
      them by Bayes's rule. Middle: the trees see no cards, and the others see the player's own. Below: hands
      simulated from each policy, beside the real ones.
