# The report's parts, in order. Each study's claims.yaml says what goes in them.

# The report opens with how far each group's verdicts bear out its `finding`.
groups:
  game:
    title: Does it hold a model of the game?
    finding: the model holds facts of the game, such as a hand's rank and its chance of winning
  game_use:
    title: Does it use that model?
    finding: its predictions depend on the facts that can be read from it
  beliefs:
    title: Does it hold Bayesian beliefs about hidden cards?
    finding: it holds beliefs about its opponents' cards that simpler learners lack
  belief_use:
    title: Does it use those beliefs?
    finding: its predictions depend on such beliefs
  authors:
    title: The paper's claims, probed as its authors' code does
    finding: the paper's probes, run as its code runs them, owe their scores to training
  paper:
    title: The same, probed as its text describes
    finding: the paper's probes, run as its text describes them, owe their scores to training

headings:
  probes: What probes can read
  use: Whether the model uses it
  beliefs: Beliefs about hidden cards
  layers: Inside the layers
  paper: The paper's figures
  training: Training

# The label and colour of each value of the `features` column that several studies share.
features:
  trained: [trained model, blue]
  untrained: [untrained model, orange]
  untrained_wide: [untrained model of width 768, red]
  tokens: [token counts, green]
  public_history: [trees on the public history, pink]
  present_state: [trees on the present state, sky]
  next_token: [trees on the history and the model's output, red]
  present_state_next_token: [trees on the present state and the model's output, red]
  never_updates: [an observer that never updates, sky]
  history_features: [the same probe on the public history, brown]
  opponents: [the number of opponents, brown]
  shuffled: [shuffled labels, grey]
  majority: [constant guess, black]
  random: [a random direction, grey]
  unedited: [no edit, black]
