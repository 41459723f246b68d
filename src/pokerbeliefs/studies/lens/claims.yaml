order: 70

features:
  tuned_lens: [tuned lens, blue]
  logit_lens: [logit lens, green]

figures:
  lens:
    heading: layers
    caption: >-
      What each layer would predict if it were the last, read directly (logit lens) or through a
      fitted translation (tuned lens). Left: its distance from the real output. Right: its
      confidence.
