from job import running

from pokerbeliefs.benchmark.dataset import open_dataset
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.poker.settings import recorded_game
from pokerbeliefs.probes.own_features import checked_features, read_vectors
from pokerbeliefs.studies.autoencoder.dictionaries import read_dictionary

with running(snakemake) as (_, _, params):
    if params.own.files:
        dataset = open_dataset(params.own.dataset, params.game.agents)
        if recorded_game(dataset.about.game, params.game.agents) != params.game:
            raise InputError(f"own_features.dataset: {dataset.folder} is of another game")
        checked_features(params.own.files, len(dataset.rows))
    for layers, width in params.shapes:
        for path in params.dictionaries.values():
            read_dictionary(path, width)
        for file in params.directions:
            read_vectors(file, width, layers + 1)
