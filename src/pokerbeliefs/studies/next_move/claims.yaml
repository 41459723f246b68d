order: 35

features:
  next_move: [the model's output and public facts alone, black]
  next_move_trees: [trees on the model's output and public facts, pink]
  placebo_stream: [a placebo stream, grey]
  model_output: [the model's own odds of each move, red]
  carried: [carried through the tokens in between, blue]
  reread: [read afresh from the evidence, green]

claims:
  - group: game
    text: The stream tells more of equity than the model's next move and the public history do.
    measure: share of the error removed
    needs: next_move equity_postflop
    where: { analysis: conditional, target: equity_postflop, metric: error_cut }
    controls: &additions [next_move, next_move_trees, placebo_stream, untrained]
    gain: { metric: error_cut_gain }
    least_effect: 0.03
    figure: next_move
  - group: game
    text: It tells a draw from a made hand that calls for the same move.
    measure: accuracy
    needs: next_move futures
    where: { analysis: matched_futures, metric: accuracy }
    controls: [untrained, tokens, model_output]
    gain: { metric: accuracy_gain }
    least_effect: 0.02
    figure: next_move
  - group: beliefs
    text: The stream tells more of a range's strength than the model's next move and the present state do.
    measure: share of the error removed
    needs: next_move
    where: { analysis: conditional, target: range_strength, metric: error_cut }
    controls: *additions
    gain: { metric: error_cut_gain }
    least_effect: 0.03
    figure: next_move
  - group: beliefs
    text: It carries a belief forward from turn to turn, more than it rereads the evidence.
    measure: share of the evidence's effect
    needs: next_move
    where: { analysis: evidence_routes, metric: kl_closed }
    ours: carried
    controls: [reread]
    gain: { metric: kl_closed_gain }
    least_effect: 0.05
    figure: next_move

figures:
  next_move:
    heading: probes
    caption: >-
      Conditional probes: how much a small network's error falls when it is given a stream as well as the
      model's prediction and public facts. The placebo stream is computed from those alone. Draws:
      how often a linear probe can say which of two holdings of equal equity is the draw. Routes: by
      which route earlier betting reaches a later prediction.
