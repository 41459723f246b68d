from pathlib import Path

from job import paths, running

from pokerbeliefs.core.metrics import METRICS, metrics_table
from pokerbeliefs.hands.play_style import play_statistics
from pokerbeliefs.hands.storage import read_in_chunks

with running(snakemake) as (inputs, output, _):
    rows = play_statistics(read_in_chunks(*paths(inputs.hands)))
    table = metrics_table(rows, analysis="play", dataset=snakemake.wildcards.dataset)
    METRICS.write(table, Path(output[0]))
