from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import DETAILS
from pokerbeliefs.probes.probe_set import open_extracted
from pokerbeliefs.studies.maps.run import map_coordinates

with running(snakemake) as (inputs, output, params):
    data, method = open_extracted(Path(inputs.stream)), snakemake.wildcards.method
    table = map_coordinates(
        data, method, params.layers, params.sizes, params.seed, snakemake.threads
    )
    DETAILS.write(table, Path(output[0]))
