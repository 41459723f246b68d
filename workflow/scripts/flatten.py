from pathlib import Path
from unittest.mock import patch

from job import running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.interpret.maps import MOST_FOR_EXACT_METHODS
from pokerbeliefs.probes.probe_set import ROWS_FILE, open_layers, read_probe_set
from pokerbeliefs.studies.maps.run import map_coordinates, neighbour_agreement

with running(snakemake) as (inputs, output, params):
    folder, method = Path(inputs.stream), snakemake.wildcards.method
    points, stream = read_probe_set(folder / ROWS_FILE), open_layers(folder)
    if method != "pca" and len(points) <= MOST_FOR_EXACT_METHODS:
        # Both import this search, which would compile for half a minute and never be called.
        with patch("numba.config.DISABLE_JIT", True):
            import pynndescent  # noqa: F401
    table = map_coordinates(points, stream, method, params.maps, snakemake.threads)
    DETAILS.write(table, Path(output.details))
    where = {"analysis": f"map_{method}", "site": params.maps.site}
    write_metrics(neighbour_agreement(table), output.metrics, **where, **params.key)
