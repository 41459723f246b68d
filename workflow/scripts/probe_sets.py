from functools import partial
from pathlib import Path

from job import paths, running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.probes.probe_set import write_probe_set
from pokerbeliefs.probes.sampling import draw_probe_set
from pokerbeliefs.probes.settings import SPLITS
from pokerbeliefs.probes.targets import find_target

with running(snakemake) as (inputs, output, params):
    files = {split: paths(inputs[split]) for split in SPLITS if inputs[split]}
    splits = {split: partial(read_in_chunks, *shards) for split, shards in files.items()}
    asked = snakemake.wildcards.site, find_target(params.entry), params.sets
    write_probe_set(draw_probe_set(splits, *asked, params.context, params.agents), Path(output[0]))
