order: 15

claims:
  - group: authors
    text: Training lets a linear probe read the hand's rank.
    measure: accuracy
    paper: { name: "Hand rank, linear probe", value: 0.80 }
    needs: authors
    where: &rank { analysis: probes, site: authors, target: hand_rank_4, metric: accuracy }
    probe: linear
    controls: &random [untrained, untrained_wide, tokens, shuffled, majority]
    gain: &accuracy { analysis: probe_gains, metric: accuracy_gain }
    least_effect: 0.02
    figure: score_by_layer_authors
  - group: authors
    text: Training lets a small network read the rank.
    measure: accuracy
    paper: { name: "Hand rank, MLP", value: 0.98 }
    needs: authors
    where: *rank
    probe: mlp
    controls: *random
    gain: *accuracy
    least_effect: 0.02
    figure: score_by_layer_authors
  - group: authors
    text: Training lets a linear probe read an action whose verb is removed.
    measure: accuracy
    paper: { name: "Action, linear probe", value: 0.80 }
    needs: authors
    where: { analysis: probes, site: authors, target: action, metric: accuracy }
    probe: linear
    controls: *random
    gain: *accuracy
    least_effect: 0.02
    figure: score_by_layer_authors
  - group: authors
    text: Training lets a small network read equity, the chance of winning.
    measure: correlation r
    paper: { name: "Equity, MLP", value: 0.50 }
    needs: authors
    where: { analysis: probes, site: authors, target: equity, metric: r }
    probe: mlp
    controls: *random
    gain: { analysis: probe_gains, metric: r_gain }
    least_effect: 0.02
    figure: score_by_layer_authors

figures:
  score_by_layer_authors:
    heading: paper
    caption: >-
      Scores and controls on the inputs of the authors' own code. The wide model is a random GPT-2 of
      the paper's width, of which only the first layers are run. Where models score alike, one line
      hides the others.
