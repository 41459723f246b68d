from functools import partial
from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.extraction import extract_to_folder
from pokerbeliefs.probes.sampling import RowSampler
from pokerbeliefs.probes.targets import TARGETS

with running(snakemake) as (inputs, output, params):
    hands = partial(read_in_chunks, *paths(inputs.hands))
    sampler = RowSampler(hands, "maps", params.sets, params.context)
    points = sampler.probe_set(params.site, TARGETS["hand_rank_9"], params.rows)
    models = [load_model(folder, params.device) for folder in (inputs.trained, inputs.untrained)]
    extract_to_folder(points, *models, Path(output[0]))
