from functools import partial

from job import paths, running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.probes.probe_set import ProbeSet, write_probe_set
from pokerbeliefs.probes.sampling import RowSampler
from pokerbeliefs.probes.targets import find_target

with running(snakemake) as (inputs, output, params):
    experiments = [(site, find_target(entry)) for site, entry in params.experiments]
    by_split = []
    for split in ("fit", "validation", "test"):
        if files := paths(inputs[split]):
            sampler = RowSampler(
                partial(read_in_chunks, *files), split, params.sets, params.context
            )
            by_split.append(sampler.probe_sets(experiments))
    for file, *parts in zip(paths(output), *by_split, strict=True):
        write_probe_set(ProbeSet.concatenate(parts), file)
