from functools import partial
from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.probes.probe_set import ProbeSet, write_probe_set
from pokerbeliefs.probes.sampling import RowSampler
from pokerbeliefs.probes.targets import find_target

with running(snakemake) as (inputs, output, params):
    site, target, parts = snakemake.wildcards.site, find_target(params.entry), []
    for split in ("fit", "validation", "test"):
        if files := paths(inputs[split]):
            hands = partial(read_in_chunks, *files)
            parts.append(
                RowSampler(hands, split, params.sets, params.context).probe_set(site, target)
            )
    write_probe_set(ProbeSet.concatenate(parts), Path(output[0]))
