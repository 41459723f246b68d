from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.baselines import predict_actions, write_baseline
from pokerbeliefs.hands.storage import read_hands, read_in_chunks

with running(snakemake) as (inputs, output, params):
    if trained_on := inputs.get("trained_on"):
        hands = read_hands(Path(trained_on))  # In random order.
        fit, validation = hands[len(hands) // 20 + 1 :], hands[: len(hands) // 20 + 1]
    else:
        fit = read_hands(*paths(inputs.fit), most=params.fit)
        validation = read_hands(*paths(inputs.validation), most=params.fit // 5 + 1)
    test = read_in_chunks(*paths(inputs.test), most=params.test)
    predictions = predict_actions(snakemake.wildcards.baseline, fit, validation, test)
    write_baseline(predictions, Path(output[0]))
