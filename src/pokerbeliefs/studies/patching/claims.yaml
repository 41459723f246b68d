order: 60

features:
  third_hand: [from a third hand, grey]

figures:
  patching:
    heading: use
    caption: >-
      Two hands differ in one token. Copying one layer's stream at some tokens from one to the other
      shows where the difference travels: 1 means that the prediction follows wholly.
