from job import paths, running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.play_style import play_statistics
from pokerbeliefs.hands.storage import read_in_chunks

with running(snakemake) as (inputs, output, _):
    rows = play_statistics(read_in_chunks(*paths(inputs.hands)))
    write_metrics(rows, output[0], analysis="play", dataset=snakemake.wildcards.dataset)
