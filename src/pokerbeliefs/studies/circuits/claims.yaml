order: 65

features:
  random_heads: [random heads, grey]
  best_random_heads: [the best of the random sets of heads, pink]

headlines:
  "pruned: worse gap kept": { analysis: circuits, metric: worse_gap_kept, features: trained }
  "  by as many at random": { analysis: circuits, metric: worse_gap_kept, features: random_heads }

claims:
  - group: game_use
    text: Particular attention heads close the card and belief gaps. As many other heads keep less.
    measure: share kept of the worse gap
    needs: circuits
    where: { analysis: circuits, metric: worse_gap_kept }
    controls: [random_heads, best_random_heads]
    gain: { metric: worse_gap_kept_gain }
    least_effect: 0.05
    figure: circuits

figures:
  circuits:
    heading: layers
    caption: >-
      An ablated head or MLP writes only its mean for the present token. Above: what each costs
      alone, where 1 is all that the model had gained. Middle: the tokens that each head attends to
      from a deciding token; an MLP reads only that token. Below: heads are taken away one by one,
      and the smallest set that is surely above the dotted line on both gaps is tested beside random
      sets of its size.
