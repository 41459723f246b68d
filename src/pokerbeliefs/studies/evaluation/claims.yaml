order: 10

headlines:
  card gap closed: { metric: card_gap_closed, variant: all }
  legal moves: { metric: legal_share, variant: move }
  well-formed hands: { metric: well_formed_share, variant: hand }
  wholly legal hands: { metric: legal_share, variant: hand }

compared:
  card gap closed: { metric: card_gap_closed, variant: all }

claims:
  - group: game
    text: It uses a player's cards to predict that player's action.
    measure: share of the possible gain
    needs: evaluation
    where: { metric: card_gap_closed, variant: all }
    controls: [public_history]
    more_controls: { beliefs: [history_network] }
    theirs: { metric: rival_gap_closed }
    gain: { metric: card_gap_gain }
    least_effect: 0.02
    figure: card_gap

figures:
  card_gap:
    heading: probes
    caption: >-
      How well each predictor foresees a player's action, on a scale from trees that see no cards (0) to
      the best that can be done with the player's cards and the true policy (1). That distance is the card gap.
