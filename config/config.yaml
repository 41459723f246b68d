# Every setting, with its default. Put your changes in an overlay: see README.md in this folder.

name: null # Results go to results/<name>/. null: the overlay's file name, or "default".

studies:
  poker: true # Simulate, train, evaluate, probe and map.
  authors: true # The paper's three probes, as its authors' code does them.
  beliefs: true # Compare the poker model with the Bayesian observer.
  answers: true # Score its own chances of an opponent's cards against the observer's. It needs beliefs.
  next_move: true # Ask if the stream holds more than its next prediction. It needs beliefs.
  steering: true # Push equity or a range to another value, and see if the action follows.
  interchange: true # Swap them between two hands, in a learned subspace.
  erasure: true # Remove them with LEACE.
  patching: true # Swap the stream between hands that differ in one token.
  lens: true # The logit lens and the tuned lens.
  autoencoder: true # TopK sparse autoencoders.
  circuits: true # Ablate each attention head and MLP. It needs beliefs.
  real_play: false # Fit a policy to each of real_hands, and read those players' ranges.
  toy: false # The same trainer and probes on two processes with known beliefs.

device: auto # auto, cpu or cuda. auto takes a GPU where there is one, and asks Slurm for one.

slurm: # Used with --profile slurm. null leaves the choice to the cluster.
  account: null
  cpu_partition: null
  gpu_partition: gpu
  max_minutes: 1440 # No job asks for longer. Training that needs more resumes in further jobs.

game:
  players: 6
  small_blind: 50
  big_blind: 100
  stack: 10000 # Everyone starts each hand with this.
  agents:
    policy: myopic # Or pluribus, a fitted FILE.safetensors, or FILE.py:NAME. See docs/policies.md.
    # The rest is for the myopic agents, and for policies that build on them.
    styles: 32 # Each seat draws one of this many styles for each hand.
    seed: 0
    traits: # Each style draws each trait uniformly from [lowest, highest].
      raise_propensity: [0.0, 0.8] # Lowers the strength needed to bet or raise.
      tightness: [2.5, 4.5] # How sharply actions follow strength.
      bluff_frequency: [0.02, 0.2] # The chance of betting a weak hand against one opponent.
      call_willingness: [0.2, 1.0] # Lowers the strength needed to call.
      bet_scale: [0.35, 0.8] # The usual first bet, as a part of the pot.
      raise_scale: [0.45, 0.9] # The usual raise, as a part of the pot.
      continuation: [0.0, 0.8] # Lowers the bar further for whoever raised last.

hands: # Each purpose has a series of simulated hands of its own.
  seed: 0
  shard_size: 250000
  model: 680000 # To train the model, with its validation share.
  fit: 200000 # To fit probes and baselines. Many are needed to meet the rare ranks.
  validation: 40000 # To choose layers, and to stop fitting.
  test: 100000 # To score. Nothing is fitted or chosen on these.
  maps: 100000 # For PCA, t-SNE and UMAP.

real_hands: {} # A name for each set of PHH files or folders, as in {pluribus: data/pluribus}.
train_on: simulated # Or a name from real_hands. Probes are fitted on simulated hands either way.
real_test_share: 0.2 # The share of those real hands that is kept for scoring.
real_test_hands: 100000 # A larger real dataset is scored on this many, evenly spaced.

trained_model: null # A causal model to analyse in place of training one: a folder or a Hub name.
transfer_test: false # Allow that model to be scored in another game than it learned.

model:
  pretrained: null # To start from: one of our folders, or a GPT-2 of the shape below.
  architecture: gpt2 # gpt2, llama or gpt_neox.
  layers: 4
  width: 64
  heads: 4
  mlp_width: 128
  context: 192 # In tokens. A longer hand is counted and left out.
  activation: relu # relu, gelu, gelu_new or silu.
  dropout: 0.0
  tie_embeddings: false
  embedding_std: 0.3
  weight_std: 0.02
  card_parts: true # A card's embedding is summed from its rank's, its suit's and its own.
  card_code_std: 0.0 # Of a random code that tells each card from the others from the first step.

examples:
  seat_view_share: [0.0, 0.7] # At the first step and the last. Other hands show all cards.
  infill_share: 0.03 # Other hands are trained by next-token prediction.
  infill_words: 6 # The longest span behind <GAP>.
  empty_gap_share: 0 # Of the infill hands, those with a <GAP> at their end that hides nothing.
  questions: # "<ANS> p3", answered by that player's two hidden cards.
    share: 0 # Of the next-token hands in a seat's view, those in which the model is asked.
    after_action: 0.6 # The chance of asking about an opponent who has just checked, called or bet.
    after_any_event: 0.05 # The chance of asking about an opponent drawn at random.
  loss_weights:
    action: 1.0 # f, cc and cbr.
    size: 0.3
    dealt_card: 0.0
    other: 0.1 # Seats, db, sm, cards shown and <EOS>.
    infilled_hole_card: 0.0 # Dealt, and behind a <GAP>. To learn these is to be asked for them.
    asked_card: 0.5 # In the answer to a question.
  batch_size: 16
  accumulation: 4 # Batches a step. On a CPU they run side by side.
  length_window: 50 # Hands are sorted by length within this many steps, to save padding.
  shuffle_hands: 1000000 # About this many are in memory, and shuffled, at a time.
  epochs: 1
  most_steps: null # Train for no more than this, as in a comparison at equal compute.
  validation_share: 0.05
  validation_hands: 2000 # How many of that share each validation reads. null: all.

training:
  optimizer: muon # muon (for the blocks' matrices, with AdamW for the rest) or adamw.
  learning_rate: 0.004
  betas: [0.9, 0.95]
  epsilon: 1.0e-8
  weight_decay: 0.02
  clip_norm: null
  warmup_share: 0.01 # The share of steps over which the rate rises from zero.
  decay_share: 0.5 # The share of steps over which it falls to zero at the end.
  compile: false # torch.compile. It takes a minute to start, and is slower on a CPU.
  checkpoint_every: 500 # Steps.
  validate_every: 500 # Steps. null: once an epoch.
  patience: null # Stop after this many validations with no better loss. null: never.

training_processes: 1 # More than one trains under torchrun, with a GPU for each if there are GPUs.

seeds: [0] # One model is trained for each.
sweep: {} # Values to try, as in {model.layers: [2, 4]}. Each combination runs with each seed.
probed_steps: [] # Checkpoints to evaluate and probe, besides the best model.

evaluation:
  hands: 8000 # Test hands for the action losses and the card gap.
  baseline_hands: 30000 # Fit hands for the trees that see no cards.
  sampled_moves: 10000
  sampled_hands: 500 # Whole hands that the model writes, if it learned to deal.
  token_loss_hands: 1000 # For the training loss on each view and objective apart.

probes:
  targets: # By site. Add your own as FILE.py:NAME; see docs/extending.md.
    paper: [hand_rank_4, hand_rank_9, action, equity]
    decision: [hand_rank_4, hand_rank_9, action, equity_preflop, equity_postflop]
  sets:
    seed: 0
    percentiles: [30, 35, 40] # Classes are capped at these percentiles of their counts.
    most_rows: { fit: 12000, validation: 2000, test: 5000 } # null: no limit.
    rollouts: 1000 # For each equity label.
  fitting:
    seed: 0
    hidden_width: 128
    hidden_layers: 1
    batch_size: 256 # Of the MLP.
    # Each layer keeps the step, and the weight decay, that did best on validation rows.
    linear: { steps: 100 } # The most L-BFGS steps for classes. Numbers are solved exactly.
    mlp: { steps: 700, learning_rate: 0.02, weight_decays: [0.01, 1.0] }

own_features: # Features of yours, probed beside the model's. See docs/benchmark.md.
  dataset: null # The folder from `pokerbeliefs dataset` whose rows they are for.
  files: {} # A name for each .npy file, as in {mine: mine.npy}.
  targets: [equity_postflop, range_strength]

authors:
  seed: 0
  rollouts: 1000
  rows: # The most of each split.
    hand_rank_4: { fit: 10000, validation: 2000, test: 5000 }
    action: { fit: 10000, validation: 2000, test: 10000 }
    equity: { fit: 4000, validation: 600, test: 2000 }
  wide_layers: 1 # How many layers of the random GPT-2 of width 768 are run.
  fitting: # As under probes.
    seed: 0
    hidden_width: 256
    hidden_layers: 2 # For rank. Their other MLPs have one.
    batch_size: 256
    linear: { steps: 100 }
    mlp: { steps: 700, learning_rate: 0.005, weight_decays: [0.01, 3.0] }

maps:
  seed: 0
  site: authors # authors, paper or decision. Points are coloured by hand rank.
  methods: [pca, tsne, umap]
  layers: null # A list, in which 0 is the embedding. null: the first, the middle and the last.
  sizes: [3000] # Points a map, as far as hands.maps gives them: at `authors`, one in 20 hands.

beliefs:
  seed: 0
  hands: { fit: 4000, validation: 1000, test: 8000 } # The most of each split to watch.
  shard_size: 4000
  rollouts: 500 # For each label of equity_vs_ranges.
  targets: [range_strength, range_log_odds, range_classes, range_169, style, equity_vs_ranges]
  ceilings: true # Fit trees to each target too. They are no rivals, and take most of the time.
  # Pairs that differ only in the evidence on one player, and the fresh hands searched for them.
  matched_histories: { seed: 0, hands: 30000, pairs: 2000 }
  # A rival at predicting actions: an MLP on the public history, with as many hands as the model.
  history_network:
    shipped: true # Take one that ships, in its own shape, if it stands for the model's hands.
    width: 256
    hidden_layers: 2
    batch_size: 512
    learning_rate: 0.003

answers:
  seed: 0
  hands: 4000 # Test hands, each seen from a random seat.
  network: # The rival: an MLP on the public history and visible cards, with as many hands as the model.
    shipped: true # As under beliefs.history_network.
    width: 256
    hidden_layers: 3
    batch_size: 256
    learning_rate: 0.002
    asked_share: 0.35 # Against a model that was asked, the share of actions that it is asked after.

next_move:
  seed: 0
  own_cards: true # The tests of equity and of draws. Those of ranges always run.
  rollouts: 1000 # For each equity label.
  rows: { fit: 24000, validation: 5000, test: 40000 } # The most for each conditional probe.
  pairs: { fit: 3000, validation: 500, test: 2000 } # Decisions with one best move and two futures.
  fitting: # As under probes.
    seed: 0
    hidden_width: 128
    hidden_layers: 2
    batch_size: 256
    linear: { steps: 100 }
    mlp: { steps: 2000, learning_rate: 0.01, weight_decays: [0.1, 1.0] }

edits: # The cases for steering, interchange and erasure.
  seed: 0
  targets: [equity_preflop, equity_postflop, range_strength] # The last needs studies.beliefs.
  rows: { fit: 8000, validation: 1000, test: 3000 } # Decisions for each target.
  rollouts: 1000 # For each equity label.

steering:
  doses: [0.25, 0.5, 1, 1.5, 2, 3] # At 1, the probe's reading moves as far as the truth does.
  tilt: 4 # The most that a range's log-odds shift between the worst holding and the best.
  directions: {} # Yours, by name and target, as in {mine: {equity_postflop: mine.npy}}.
  followed_rows: 1000 # Test cases whose hands are read to the end, for side effects.

interchange: # Of equity_postflop and range_strength, if they are among edits.targets.
  seed: 0
  ranks: [1, 4, 16] # A subspace of each is learned at each layer.
  steps: 250
  batch_size: 32
  learning_rate: 0.05

patching:
  seed: 0
  pairs: 300 # For each kind of change.

lens:
  seed: 0
  hands: { fit: 3000, validation: 300, test: 1000 }
  steps: 600
  batch_size: 256
  learning_rate: 0.02

autoencoder:
  seed: 0
  layers: null # A list. null: the layer three quarters of the way up.
  hands: { fit: 5000, validation: 1000, test: 1500 }
  latents: 256
  active: 16 # The k of TopK.
  steps: 2000
  batch_size: 256
  learning_rate: 0.005
  dictionaries: {} # Yours, for one layer: a .npy file of directions, or a folder as sparsify writes.
  top_hands: 5 # Listed for each latent.

circuits:
  seed: 0
  hands: { fit: 500, validation: 500, test: 1500 } # Of those that the observer watches.
  keep: 0.9 # The set of heads must keep this share of what the model closes of each gap.
  candidates: 4 # Heads that are tried again at each step of pruning.
  random_sets: 20

real_play:
  seed: 0
  held_out_share: 0.15 # Of the sittings, for validation; and as many for the test.
  most_hands: 100000 # Of a larger dataset, the first so many are used.
  fitting:
    seed: 0
    width: 64 # Of both hidden layers.
    teachers: 6 # Networks that learn the real decisions. The policy learns their mean.
    steps: 2500 # For each of those. The policy takes three times as many.
    batch_size: 512
    learning_rate: 0.01
    weight_decays: [0.1, 0.2, 0.4] # The best on validation sittings is kept.
    most_styles: 12 # There is one, unless players keep their leanings at validation sittings.

pages: # Pages that step through one hand. They need studies.beliefs.
  examples: 3 # Test hands that the report links to.
  hands: { fit: 2000, validation: 400 } # For the pages' own probes and lens.

toy:
  seed: 0
  layers: 2
  width: 32
  heads: 2
  length: 24
  steps: 1500
  batch_size: 64
  probe_sequences: 20000
  training:
    optimizer: muon
    learning_rate: 0.003
    betas: [0.9, 0.95]
    epsilon: 1.0e-8
    weight_decay: 0.02
    clip_norm: null
    warmup_share: 0.01
    decay_share: 0.5
    compile: false
    checkpoint_every: 500
    validate_every: null
    patience: null

figures:
  dpi: 150
  font_size: 9
  titles: true # false leaves out each figure's own title, for a paper that has captions.
