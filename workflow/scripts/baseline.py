from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.baselines import fit_baseline, write_baseline
from pokerbeliefs.hands.storage import read_hands, read_in_chunks

with running(snakemake) as (inputs, output, params):
    if trained_on := inputs.get("trained_on"):
        hands = read_hands(Path(trained_on))  # In random order.
        fit, validation = hands[len(hands) // 20 + 1 :], hands[: len(hands) // 20 + 1]
    else:
        fit = read_hands(*paths(inputs.fit), most=params.fit)
        validation = read_hands(*paths(inputs.validation), most=params.validation)
    test = read_in_chunks(*paths(inputs.test), most=params.test)
    predict = fit_baseline(snakemake.wildcards.baseline, fit, validation)
    write_baseline(predict(test), Path(output.test))
    write_baseline(predict([validation]), Path(output.validation))
