order: 100

figures:
  toy_beliefs:
    heading: beliefs
    caption: >-
      A check of the instrument: the same trainer and probes on two processes with known beliefs.
