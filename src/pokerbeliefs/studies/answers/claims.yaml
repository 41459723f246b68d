order: 28

features:
  answer_network: [an MLP on the history and visible cards, red]
  observer: [the Bayesian observer, black]

headlines:
  range gap closed, asked: { metric: range_gap_closed, variant: all, features: trained }
  "  by an MLP, asked": { metric: range_gap_closed, variant: all, features: answer_network }
  range gap at showdowns: { metric: range_gap_closed, variant: showdown, features: trained }
  "  by an MLP, at showdowns": { metric: range_gap_closed, variant: showdown, features: answer_network }

compared:
  range gap closed at showdowns: { metric: range_gap_closed, variant: showdown }
  range gap closed when asked: { metric: range_gap_closed, variant: all }

claims:
  - group: beliefs
    text: At a showdown, it foresees an opponent's cards better than an MLP that saw as many hands.
    measure: &gap share of the gap from the prior to the posterior
    needs: answers
    where: { metric: range_gap_closed, variant: showdown }
    controls: &rivals [never_updates, answer_network]
    gain: &gain { metric: range_gap_closed_gain }
    least_effect: 0.02
    figure: answers
  - group: beliefs
    text: Asked what an opponent holds, it answers nearer to the posterior than that MLP does.
    measure: *gap
    needs: answers asked
    where: { metric: range_gap_closed, variant: all }
    controls: *rivals
    gain: *gain
    least_effect: 0.02
    figure: answers
  - group: beliefs
    text: Each action moves its answer by the log likelihood ratio, more exactly than it moves the MLP's.
    measure: R²
    needs: answers asked
    where: { analysis: answer_updates, metric: r2 }
    controls: *rivals
    gain: { metric: r2_gain }
    least_effect: 0.02
    figure: answers

figures:
  answers:
    heading: beliefs
    caption: >-
      The model's own chances of an opponent's 1,326 holdings, against the Bayesian observer's. A gap
      of 0 is the prior and 1 the posterior. Renormalising drops the chance that went to visible
      cards, which the MLP is told to leave out. A model that was never asked is scored only by the
      cards that it expects at a showdown.
