# The default recipe three times, to see which verdicts hold whatever the seed.
# Studies and targets that no claim rests on are left out.

seeds: [0, 1, 2]
studies: { patching: false, lens: false, autoencoder: false }
probes:
  targets:
    paper: [hand_rank_4, action, equity]
    decision: [hand_rank_4, equity_postflop]
  sets: { percentiles: [40] }
maps: { methods: [] }
beliefs: { targets: [range_strength] }
edits: { targets: [equity_postflop, range_strength] }
pages: { examples: 0 }
