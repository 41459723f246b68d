from functools import partial
from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.authors_inputs import hand_rank_set
from pokerbeliefs.probes.authors_stream import mean_hidden_states, untrained_wide
from pokerbeliefs.probes.extraction import extract_to_folder
from pokerbeliefs.probes.probe_set import ROWS_FILE, write_layers, write_probe_set
from pokerbeliefs.probes.sampling import RowSampler
from pokerbeliefs.probes.targets import TARGETS

with running(snakemake) as (inputs, output, params):
    hands, folder = partial(read_in_chunks, *paths(inputs.hands)), Path(output[0])
    models = {name: load_model(inputs[name], params.device) for name in ("trained", "untrained")}
    if params.site == "authors":
        points = hand_rank_set(hands(), "maps", params.rows, params.sets.seed)
        models["untrained_wide"] = untrained_wide(**params.wide).to(params.device)
        for name, model in models.items():
            write_layers({name: mean_hidden_states(model, points.inputs)}, folder)
        write_probe_set(points, folder / ROWS_FILE)
    else:
        sampler = RowSampler(hands, "maps", params.sets, params.context)
        points = sampler.probe_set(params.site, TARGETS["hand_rank_9"], params.rows)
        extract_to_folder(points, *models.values(), folder)
