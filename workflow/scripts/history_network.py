from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.baselines import write_baseline
from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.studies.beliefs.history_network import predict_with_network

with running(snakemake) as (inputs, output, params):
    test = read_in_chunks(*paths(inputs.test), most=params.test)
    odds = predict_with_network(Path(inputs.weights), test)
    write_baseline(odds, Path(output[0]))
