# The report's parts, in order. Each study's claims.yaml says what goes in them.

groups:
  authors: The paper's claims, probed as its authors' code does
  paper: The same, probed as its text describes
  game: Does it hold a model of the game?
  beliefs: Does it hold Bayesian beliefs about hidden cards?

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
