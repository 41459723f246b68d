from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.probes.authors_inputs import authors_set
from pokerbeliefs.probes.authors_stream import mean_hidden_states, untrained_wide
from pokerbeliefs.probes.probe_set import ROWS_FILE, ProbeSet, write_layers, write_probe_set

with running(snakemake) as (inputs, output, params):
    authors, context = params.authors, params.context
    wide = untrained_wide(authors.wide_layers, context, authors.seed).to(params.device)

    def chunks_of(split):
        return lambda most: read_in_chunks(*paths(inputs[split]), most=most)

    for target, sizes in authors.rows:
        parts = [authors_set(target, chunks_of(s), s, most, context, authors) for s, most in sizes]
        probe_set, folder = ProbeSet.concatenate(parts), Path(output[0], target)
        layers = [each.astype("float16") for each in mean_hidden_states(wide, probe_set.inputs)]
        write_layers({"untrained_wide": layers}, folder)
        write_probe_set(probe_set, folder / ROWS_FILE)
